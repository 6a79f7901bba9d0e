package proof

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/check"
	"github.com/azscalesim/azscalesim/internal/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// An excuse is a case that no provider can guard against. It has the name of the
// built-in that shows it.
type excuse struct {
	name       string
	invariants []scenarios.Invariant
	applies    func(harm) bool
}

// A harm is a write of the autoscaler that broke an invariant.
type harm struct {
	s        *scenarios.Scenario
	h        *history.History
	call     *history.Call
	decision *history.Decision
	at       time.Duration // when the invariant broke
}

var (
	belowMin = []scenarios.Invariant{scenarios.CapacityWithinBounds}
	lostPods = []scenarios.Invariant{scenarios.NoUndrainedLoss}

	excuses = []excuse{
		{"delete-races-shrink", belowMin, harm.racedAShrink},
		{"two-reads-lie", slices.Concat(belowMin, lostPods, []scenarios.Invariant{scenarios.ScaleUpNeverShrinks}), harm.bothReadsLied},
		{"node-registers-late", lostPods, harm.takenForUnregistered},
	}
)

// racedAShrink: someone else took VMs away in the last round trip before a delete
// landed, which is after the last read that could have shown it.
func (x harm) racedAShrink() bool {
	late := func(e history.Entry) bool {
		return e.Pool == x.call.Pool && e.Seq < x.call.Seq && x.call.At-e.At <= x.s.Azure.CallTime.Max
	}
	return x.call.API == history.DeleteInstances &&
		(slices.ContainsFunc(x.h.Calls, func(c history.Call) bool { return c.By == history.Outside && c.Removes > 0 && late(c.Entry) }) ||
			slices.ContainsFunc(x.h.Inputs, func(in history.Input) bool { return in.Kind == history.Evict && late(in.Entry) }))
}

// bothReadsLied: between the decision and its write, Azure lied about the scale
// set and about its VMs.
func (x harm) bothReadsLied() bool {
	return x.lied(history.GetScaleSet, x.decision.Entry, x.call.Entry) && x.lied(history.ListVMs, x.decision.Entry, x.call.Entry)
}

func (x harm) lied(api history.API, after, before history.Entry) bool {
	return slices.ContainsFunc(x.h.BadReads, func(r history.BadRead) bool {
		return r.Lied && r.API == api && r.Pool == x.call.Pool && after.Seq < r.Seq && r.Seq < before.Seq
	})
}

// takenForUnregistered: the main loop said that the VM had no node.
func (x harm) takenForUnregistered() bool { return x.decision.Kind == history.RemoveUnregistered }

// harms returns each write that broke the invariant in the violation's pool. The
// verdict names only the first, and an excuse for that must not hide a later one.
func harms(s *scenarios.Scenario, h *history.History, v check.Violation) (all []harm) {
	add := func(c *history.Call, at time.Duration) {
		all = append(all, harm{s, h, c, &h.Decisions[c.Cause.Index], at})
	}
	if v.Invariant == scenarios.NoUndrainedLoss {
		for _, r := range h.Removals {
			if r.Pool == v.Pool && r.By == history.Autoscaler && r.Busy > 0 {
				add(&h.Calls[r.Cause.Index], r.At)
			}
		}
		return all
	}
	for i := range h.Calls {
		c := &h.Calls[i]
		shrinks := v.Invariant == scenarios.ScaleUpNeverShrinks && c.API == history.SetCapacity && c.Removes > 0
		crosses := v.Invariant == scenarios.CapacityWithinBounds && c.RemovesWorking > 0 && c.Leaves < h.Pools[v.Pool].Min
		if c.Pool == v.Pool && c.By == history.Autoscaler && (shrinks || crosses) {
			add(c, c.At)
		}
	}
	return all
}

// excuseOf returns the excuse for a violation, or "" unless there is one for each
// time that the invariant broke.
func excuseOf(s *scenarios.Scenario, h *history.History, v check.Violation) (name string) {
	all := harms(s, h, v)
	if len(all) != v.Count {
		return ""
	}
	for _, x := range slices.Backward(all) {
		i := slices.IndexFunc(excuses, func(e excuse) bool { return slices.Contains(e.invariants, v.Invariant) && e.applies(x) })
		if i < 0 {
			return ""
		}
		name = excuses[i].name
	}
	return name
}
