package simtest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/explore/search"
	"github.com/azscalesim/azscalesim/internal/explore/shrink"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Broke reports whether the run broke the invariant.
func (r *Result) Broke(invariant scenarios.Invariant) bool {
	return slices.ContainsFunc(r.Violations, func(v Violation) bool { return v.Invariant == invariant })
}

// Holds fails the test if the run broke one of the invariants, or any at all if none
// is given. It then prints the smallest scenario that it finds to break the same one,
// the chain of causes, and the simrun command that replays it. Naming one that the
// scenario has off fails too.
func (r *Result) Holds(t TB, invariants ...scenarios.Invariant) {
	t.Helper()
	for _, invariant := range invariants {
		mustExist(t, invariant)
		if !r.Scenario.Judges(invariant) {
			t.Fatalf("%s is off in this scenario, so it was not judged", invariant)
		}
	}
	for _, v := range r.Violations {
		if len(invariants) == 0 || slices.Contains(invariants, v.Invariant) {
			// rapid formats a log line only for the case that it settles on, so the many
			// that fail on its way there are not shrunk.
			t.Logf("%v", counterexample{r, v.Invariant})
			t.Fatalf("%s is broken", v.Invariant)
		}
	}
}

// Breaks fails the test unless the run broke the invariant.
func (r *Result) Breaks(t TB, invariant scenarios.Invariant) {
	t.Helper()
	mustExist(t, invariant)
	if !r.Broke(invariant) {
		t.Logf("%s", r.runner.describe(r.Scenario))
		t.Fatalf("%s holds, and should not", invariant)
	}
}

// mustExist keeps a misspelt invariant from holding for ever.
func mustExist(t TB, invariant scenarios.Invariant) {
	t.Helper()
	if all := scenarios.Invariants(); !slices.Contains(all, invariant) {
		t.Fatalf("%q is no invariant%s", invariant, suggest.Hint(string(invariant), all))
	}
}

// counterexample shrinks a run that broke an invariant, when it is printed.
type counterexample struct {
	*Result
	invariant scenarios.Invariant
}

func (c counterexample) String() string {
	only := []scenarios.Invariant{c.invariant}
	kind := search.Kinds(c.history, c.verdict, only)[0]
	small := shrink.Scenario(context.Background(), c.Scenario, shrink.Options{
		Replays: c.runner.shrinkReplays,
		Keeps: func(s *scenarios.Scenario) bool {
			h, err := c.runner.replay(s)
			return err == nil && slices.Contains(search.Kinds(h, check.JudgeInvariants(s, h), only), kind)
		},
	})
	small.Name = "counterexample"
	return c.runner.describe(small)
}

// describe tells what a scenario comes to, and how to replay it.
func (r runner) describe(s *scenarios.Scenario) string {
	h, err := r.replay(s)
	if err != nil {
		return fmt.Sprintf("cannot replay the scenario again: %v\n%s", err, s.YAML())
	}
	res := result.Result{Scenario: s.Clone(), History: h, Verdict: check.Judge(s, h)}
	res.Scenario.Expect = nil

	var b strings.Builder
	b.WriteString("\n")
	res.WriteText(&b, term.Palette{})
	res.Scenario.Expect = &scenarios.Expect{Violates: res.Verdict.Broken()}
	b.WriteString("\nTo replay it, save this as scenario.yaml:\n\n")
	b.Write(res.Scenario.YAML())
	b.WriteString("\nand run: simrun run scenario.yaml\n")
	b.WriteString(r.note)
	return b.String()
}
