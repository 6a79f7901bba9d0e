package simtest

import (
	"fmt"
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

// Diff runs a scenario on the provider of [WithProvider] and on our model of the
// scenario's release. It describes the first call on which they part, and returns ""
// if they never do.
//
// They agree if each pool gets the same writes in the same order, with the same
// capacities, instances and outcomes, and the autoscaler exits for the same reasons.
// Each may come up to 30 s, one interval of polling, earlier or later.
func Diff(t TB, s *scenarios.Scenario, provider RunOption) string {
	t.Helper()
	theirs := Run(t, s, provider).history
	ours, err := plug.RunModel(s)
	if err != nil {
		t.Fatalf("cannot replay the scenario: %v", err)
	}
	var first *parting
	got, want := actsOf(theirs), actsOf(ours)
	for i := range want {
		if p := part(got[i], want[i], ours.End); p != nil && (first == nil || p.at < first.at) {
			first = p
			if first.subject = "the autoscaler's exits"; i < len(s.Pools) {
				first.subject = "pool " + s.Pools[i].Name
			}
		}
	}
	if first == nil {
		return ""
	}
	return fmt.Sprintf("the provider and the model of %s part at %s, on %s, after %s alike:\n  provider: %s\n  model:    %s\n\n%s",
		s.Autoscaler.Release, prose.Clock(first.at), first.subject, prose.Count(first.alike, "step"), first.got, first.want, s.YAML())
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

// actsOf returns the acts of each pool, and then the exits.
func actsOf(h *history.History) [][]act {
	acts := make([][]act, len(h.Pools)+1)
	for _, c := range h.Calls {
		if c.By != history.Autoscaler {
			continue
		}
		what := fmt.Sprint(c.API, " ", c.Capacity)
		if c.API != history.SetCapacity {
			what = fmt.Sprint(c.API, " ", c.IDs)
		}
		acts[c.Pool] = append(acts[c.Pool], act{c.At, what + " (" + strings.TrimSpace(c.Outcome.String()+" "+c.Code) + ")"})
	}
	for _, e := range h.Exits {
		acts[len(h.Pools)] = append(acts[len(h.Pools)], act{e.At, "it " + explain.ExitReason(e.Reason)})
	}
	return acts
}

type parting struct {
	at        time.Duration
	subject   string
	alike     int
	got, want *act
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
