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
	"github.com/azscalesim/azscalesim/model/history"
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
		t.Logf("%s", describe(r.Scenario, r.history))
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
	// A whole autoscaler need not do the same twice, so the run that is shown is one that broke it.
	broke := map[string]*history.History{}
	small := shrink.Scenario(context.Background(), c.Scenario, shrink.Options{
		Replays: c.runner.shrinkReplays,
		Keeps: func(s *scenarios.Scenario) bool {
			h, err := c.runner.replay(s)
			keeps := err == nil && slices.Contains(search.Kinds(h, check.JudgeInvariants(s, h), only), kind)
			if keeps {
				broke[string(s.YAML())] = h
			}
			return keeps
		},
	})
	h := broke[string(small.YAML())]
	if h == nil {
		small, h = c.Scenario.Clone(), c.history
	}
	small.Name = "counterexample"
	return describe(small, h)
}

// describe tells what a scenario came to, and how to replay it.
func describe(s *scenarios.Scenario, h *history.History) string {
	res := result.Result{Scenario: s.Clone(), History: h, Verdict: check.Judge(s, h)}
	res.Scenario.Expect = nil

	var b strings.Builder
	b.WriteString("\n")
	res.WriteText(&b, term.Palette{})
	res.Scenario.Expect = &scenarios.Expect{Violates: res.Verdict.Broken()}
	b.WriteString("\nTo replay it, save this as scenario.yaml:\n\n")
	b.Write(res.Scenario.YAML())
	b.WriteString("\nand run: simrun run scenario.yaml\n")
	if h.RealCode != history.NoRealCode {
		fmt.Fprintf(&b, "That replays our model of the release. To replay %s, give the scenario to simtest.Run.",
			h.RealCode)
	}
	return b.String()
}
