package proof

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// An excuse is a case that no provider can prevent.
// It has the name of the built-in, or of the file in testdata/unmended, that shows it.
type excuse struct {
	name       string
	invariants []scenarios.Invariant
	applies    func(badWrite) bool
}

// A badWrite is a write of the autoscaler that broke an invariant.
type badWrite struct {
	s        *scenarios.Scenario
	h        *history.History
	call     *history.Call
	decision *history.Decision
	row      history.Entry // of the call, or of the removal that it led to
}

var (
	belowMin = []scenarios.Invariant{scenarios.CapacityWithinBounds}
	lostPods = []scenarios.Invariant{scenarios.NoUndrainedLoss}

	anyWrite = slices.Concat(belowMin, lostPods, []scenarios.Invariant{scenarios.ScaleUpNeverShrinks})

	excuses = []excuse{
		{"delete-races-shrink", belowMin, badWrite.racedAShrink},
		{"two-reads-lie", anyWrite, badWrite.bothReadsLied},
		{"node-registers-late", lostPods, badWrite.takenForUnregistered},
		{"stale-view-hides-pod", lostPods, badWrite.decidedOnAStaleView},
		{"restart-hides-delete", lostPods, badWrite.hiddenFromARestart},
		{"restart-meets-old-list", anyWrite, badWrite.inheritedUncountedVMs},
		{"old-list-hides-delete", belowMin, badWrite.missedAnothersDelete},
		{"old-list-hides-start", belowMin, badWrite.missedAnothersStart},
		{"aks-unready-node-returns", lostPods, badWrite.recoveredWhileParking},
	}
)

// racedAShrink: someone else took VMs away in the last round trip before a delete
// landed, which is after the last read that could have shown it, or in the one before
// if that read lied. Likewise for the starts of one scale-up, if someone else added VMs since its count.
func (x badWrite) racedAShrink() bool {
	if x.call.API == history.Start {
		return slices.ContainsFunc(x.h.Calls, func(c history.Call) bool {
			return c.By == history.Outside && c.Creates > 0 && c.Pool == x.call.Pool &&
				x.decision.Seq < c.Seq && c.Seq < x.call.Seq
		})
	}
	late := func(e history.Entry) bool {
		window := x.s.Azure.CallTime.Max
		if x.lied(history.ListVMs, e, x.call.Entry) {
			window *= 2
		}
		if x.awaitedASlowRead(e.At) {
			window = 10 * time.Second // after which guarded gives the count up
		}
		return e.Pool == x.call.Pool && e.Seq < x.call.Seq && x.call.At-e.At <= window
	}
	return x.call.API.ScalesDown() &&
		(slices.ContainsFunc(x.h.Calls, func(c history.Call) bool {
			return c.By == history.Outside && c.Removes > 0 && late(c.Entry)
		}) ||
			slices.ContainsFunc(x.h.Inputs, func(in history.Input) bool {
				return in.Kind == history.Evict && late(in.Entry)
			}))
}

// awaitedASlowRead: a reply that was held up at that time came just before the write.
func (x badWrite) awaitedASlowRead(at time.Duration) bool {
	return slices.ContainsFunc(x.h.Spans, func(s history.Span) bool {
		last := s.Until <= x.call.At && x.call.At-s.Until <= x.s.Azure.CallTime.Max
		return s.Kind == history.Blind && s.Pool == history.NoPool && s.At <= at && at <= s.Until && last
	})
}

// bothReadsLied: between the decision and its write, the GET lied, and so did a
// list that was to check it.
func (x badWrite) bothReadsLied() bool {
	lied := func(api history.API) bool { return x.lied(api, x.decision.Entry, x.call.Entry) }
	return lied(history.GetScaleSet) && (lied(history.ListVMs) || lied(history.ListScaleSets))
}

func (x badWrite) lied(api history.API, after, before history.Entry) bool {
	return slices.ContainsFunc(x.h.BadReads, func(r history.BadRead) bool {
		return r.Lied && r.API == api && r.Pool == x.call.Pool && after.Seq < r.Seq && r.Seq < before.Seq
	})
}

// takenForUnregistered: the main loop said that the VM had no node.
func (x badWrite) takenForUnregistered() bool { return x.decision.Kind == history.RemoveUnregistered }

// decidedOnAStaleView: the main loop had no current view of the pods when it chose the node.
func (x badWrite) decidedOnAStaleView() bool {
	return x.call.API.ScalesDown() && slices.ContainsFunc(x.h.Spans, func(s history.Span) bool {
		return s.Kind == history.StaleView && s.At <= x.decision.At && x.decision.At < s.Until
	})
}

// hiddenFromARestart: the process ended while the delete ran, and either no list
// showed the delete, or the next process was given an untrue one.
func (x badWrite) hiddenFromARestart() bool {
	unseen := x.call.Fault.Table == history.Faults && x.s.Faults[x.call.Fault.Index].Leaves == scenarios.LeavesUnseen
	return x.call.API.ScalesDown() && slices.ContainsFunc(x.h.Exits, func(e history.Exit) bool {
		return x.call.Seq < e.Seq && e.Seq < x.row.Seq && (unseen || x.lied(history.ListVMs, e.Entry, x.row))
	})
}

// notOwn: the call came from another writer or an earlier process, so only a list can tell of it.
func (x badWrite) notOwn(c history.Call) bool {
	between := func(e history.Exit) bool { return c.Seq < e.Seq && e.Seq < x.call.Seq }
	return c.Pool == x.call.Pool && c.Seq < x.call.Seq &&
		(c.By == history.Outside || slices.ContainsFunc(x.h.Exits, between))
}

func (x badWrite) listLied() bool { return x.lied(history.ListVMs, x.decision.Entry, x.call.Entry) }

// inheritedUncountedVMs: someone else sent a delete, this Azure can leave its VMs out of the capacity,
// and the list that was to show them before a PUT lied.
func (x badWrite) inheritedUncountedVMs() bool {
	leavesOut := x.s.Azure.CapacityDrops == scenarios.OnAccept || !x.s.Azure.SurvivorsCount
	inherited := slices.ContainsFunc(x.h.Calls, func(c history.Call) bool {
		return c.API == history.DeleteInstances && x.notOwn(c)
	})
	return x.call.API == history.SetCapacity && leavesOut && inherited && x.listLied()
}

// missedAnothersDelete: someone else's delete was still running, and the last list did not show it.
func (x badWrite) missedAnothersDelete() bool {
	return x.call.API.ScalesDown() && slices.ContainsFunc(x.h.Calls, func(c history.Call) bool {
		unseen := c.Fault.Table == history.Faults && x.s.Faults[c.Fault.Index].Leaves == scenarios.LeavesUnseen
		running := c.API.ScalesDown() && (c.Ends >= x.call.At || c.Outcome == history.Hung)
		return running && x.notOwn(c) && (unseen || x.listLied())
	})
}

// missedAnothersStart: someone else had started or removed VMs, which the list before a start may
// still have shown as parked.
func (x badWrite) missedAnothersStart() bool {
	return x.call.API == history.Start && x.listLied() && slices.ContainsFunc(x.h.Calls, func(c history.Call) bool {
		return (c.API == history.Start || c.Removes > 0) && x.notOwn(c)
	})
}

// recoveredWhileParking: a node of the pool became Ready between the decision to park one and its shutdown.
func (x badWrite) recoveredWhileParking() bool {
	return x.call.API == history.Deallocate && slices.ContainsFunc(x.h.Inputs, func(in history.Input) bool {
		return in.Kind == history.Ready && in.To > 0 && in.Pool == x.call.Pool &&
			x.decision.Seq < in.Seq && in.Seq < x.row.Seq
	})
}

// badWrites returns each write that broke the invariant in the violation's pool. The
// verdict names only the first, and an excuse for that must not hide a later one.
func badWrites(s *scenarios.Scenario, h *history.History, v check.Violation) (all []badWrite) {
	add := func(c *history.Call, row history.Entry) {
		all = append(all, badWrite{s, h, c, &h.Decisions[c.Cause.Index], row})
	}
	if v.Invariant == scenarios.NoUndrainedLoss {
		for _, r := range h.Removals {
			if r.Pool == v.Pool && r.By == history.Autoscaler && r.Busy > 0 {
				add(&h.Calls[r.Cause.Index], r.Entry)
			}
		}
		return all
	}
	for i := range h.Calls {
		c := &h.Calls[i]
		shrinks := v.Invariant == scenarios.ScaleUpNeverShrinks && c.API == history.SetCapacity && c.Removes > 0
		crosses := v.Invariant == scenarios.CapacityWithinBounds && check.CrossesBounds(h, c)
		if c.Pool == v.Pool && c.By == history.Autoscaler && (shrinks || crosses) {
			add(c, c.Entry)
		}
	}
	return all
}

// excuseOf returns the excuse for a violation, or "" unless there is one for each
// time that the invariant broke.
func excuseOf(s *scenarios.Scenario, h *history.History, v check.Violation) (name string) {
	all := badWrites(s, h, v)
	if len(all) != v.Count {
		return ""
	}
	for _, x := range slices.Backward(all) {
		i := slices.IndexFunc(excuses, func(e excuse) bool {
			return slices.Contains(e.invariants, v.Invariant) && e.applies(x)
		})
		if i < 0 {
			return ""
		}
		name = excuses[i].name
	}
	return name
}
