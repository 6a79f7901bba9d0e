package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// pollSlack is how far apart the same call may be: one interval of polling.
const pollSlack = 30 * time.Second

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

// A Parting is the first place at which two runs differ.
type Parting struct {
	at        time.Duration
	subject   string
	alike     int
	got, want *act
	// onVerdict says that only an invariant tells them apart.
	onVerdict bool
}

// firstParting returns the earliest parting of any series, or nil.
func firstParting(got, want map[string][]act, end time.Duration) (first *Parting) {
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
func part(got, want []act, end time.Duration) *Parting {
	for i := range max(len(got), len(want)) {
		p := &Parting{at: end, alike: i}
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

// otherVerdict returns the first violation of an invariant that only one of two runs breaks.
func otherVerdict(got, want []check.Violation) *Parting {
	for _, v := range slices.Concat(got, want) {
		same := func(o check.Violation) bool { return o.Invariant == v.Invariant }
		p, breaks := &Parting{at: v.At, subject: string(v.Invariant), onVerdict: true}, &act{v.At, "it breaks"}
		switch {
		case !slices.ContainsFunc(want, same):
			p.got = breaks
		case !slices.ContainsFunc(got, same):
			p.want = breaks
		default:
			continue
		}
		return p
	}
	return nil
}
