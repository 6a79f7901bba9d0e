package simtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/realcode/plug"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// pollSlack is how far apart the same call may be: one interval of polling.
const pollSlack = 30 * time.Second

// luckyTries is in how many ways the model may make the free choices of a whole autoscaler.
const luckyTries = 200

// Diff runs a scenario on the code of [WithProvider] or [WithAutoscaler], and on our model
// of the scenario's release. It describes the first call on which they part, and returns ""
// if they never do.
//
// They agree if each pool gets the same writes in the same order, with the same
// capacities, instances and outcomes, and the autoscaler exits for the same reasons.
// Each may come up to 30 s, one interval of polling, earlier or later. A whole autoscaler
// leaves to chance its jitter, its expander's ties and the order of like nodes. So its deletes
// are counted and not named, and it agrees if the model does the same in any of 200 tries.
func Diff(t TB, s *scenarios.Scenario, code RunOption) string {
	t.Helper()
	return Run(t, s, code).Diff(t)
}

// Diff is the function [Diff], for a run that has been made.
func (r *Result) Diff(t TB) string {
	t.Helper()
	s, subject, tries, acts := r.Scenario, "provider", 1, actsOf
	model := func(s *scenarios.Scenario, _ int) (*history.History, error) { return plug.RunModel(s) }
	if r.history.RealCode == history.RealAutoscaler {
		subject, model, tries, acts = "autoscaler", plug.RunWholeModel, luckyTries, countedActsOf
	}
	got := acts(r.history)
	var first *parting // of the try that stays alike for longest
	for luck := range tries {
		ours, err := model(s, luck)
		if err != nil {
			t.Fatalf("cannot replay the scenario: %v", err)
		}
		p := firstParting(got, acts(ours), ours.End)
		if p == nil {
			return ""
		}
		if first == nil || p.at > first.at {
			first = p
		}
	}
	width := len(subject) + 1
	return fmt.Sprintf("the %s and the model of %s part at %s, on %s, after %s alike:\n  %s: %s\n  %-*s %s\n\n%s",
		subject, s.Autoscaler.Release, prose.Clock(first.at), first.subject, prose.Count(first.alike, "step"),
		subject, first.got, width, "model:", first.want, s.YAML())
}

// An act is a write to Azure or an exit, told in words that are equal if the acts are.
type act struct {
	at   time.Duration
	what string
}

func (a *act) String() string {
	if a == nil {
		return "nothing more"
	}
	return prose.Clock(a.at) + " " + a.what
}

// actsOf returns the acts of each pool, and the exits, by what a message calls them.
func actsOf(h *history.History) map[string][]act {
	acts := exitsOf(h)
	for _, c := range h.Calls {
		if c.By != history.Autoscaler {
			continue
		}
		what := fmt.Sprint(c.API, " ", c.Capacity)
		if c.API != history.SetCapacity {
			what = fmt.Sprint(c.API, " ", c.IDs)
		}
		pool := "pool " + h.Pools[c.Pool].Name
		acts[pool] = append(acts[pool], act{c.At, what + " " + outcomeOf(&c)})
	}
	return acts
}

// countedActsOf has an act for each VM of a delete. Deletes that are sent side by side arrive in
// any order, so those of each outcome are a series of their own.
func countedActsOf(h *history.History) map[string][]act {
	acts := exitsOf(h)
	for _, c := range h.Calls {
		switch pool := "pool " + h.Pools[c.Pool].Name; {
		case c.By != history.Autoscaler:
		case c.API == history.SetCapacity:
			acts[pool] = append(acts[pool], act{c.At, fmt.Sprint(c.API, " ", c.Capacity, " ", outcomeOf(&c))})
		default:
			series := fmt.Sprint("the deletes of ", pool, " ", outcomeOf(&c))
			acts[series] = append(acts[series], slices.Repeat([]act{{c.At, "another VM"}}, len(c.IDs))...)
		}
	}
	return acts
}

func outcomeOf(c *history.Call) string {
	return "(" + strings.TrimSpace(c.Outcome.String()+" "+c.Code) + ")"
}

func exitsOf(h *history.History) map[string][]act {
	var exits []act
	for _, e := range h.Exits {
		exits = append(exits, act{e.At, "it " + explain.ExitReason(e.Reason)})
	}
	return map[string][]act{"the autoscaler's exits": exits}
}

type parting struct {
	at        time.Duration
	subject   string
	alike     int
	got, want *act
}

// firstParting returns the earliest parting of any series, or nil.
func firstParting(got, want map[string][]act, end time.Duration) (first *parting) {
	both := maps.Clone(got)
	maps.Copy(both, want)
	for _, series := range slices.Sorted(maps.Keys(both)) {
		if p := part(got[series], want[series], end); p != nil && (first == nil || p.at < first.at) {
			first, p.subject = p, series
		}
	}
	return first
}

// part returns where two series of acts first differ, or nil.
func part(got, want []act, end time.Duration) *parting {
	for i := range max(len(got), len(want)) {
		p := &parting{at: end, alike: i}
		if i < len(got) {
			p.got, p.at = &got[i], got[i].at
		}
		if i < len(want) {
			p.want, p.at = &want[i], min(p.at, want[i].at)
		}
		if p.got == nil || p.want == nil {
			if p.at+pollSlack > end {
				return nil // the other may only be late
			}
			return p
		}
		if p.got.what != p.want.what || (p.got.at-p.want.at).Abs() > pollSlack {
			return p
		}
	}
	return nil
}
