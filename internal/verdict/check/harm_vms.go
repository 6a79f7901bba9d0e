package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// busyVMsLost has a harm for each pool and way of removal.
func (a *assessor) busyVMsLost() (found []Harm) {
	type loss struct {
		Harm
		remover       string
		pods, largest int
	}
	var losses []loss
	for i, r := range a.h.Removals {
		if r.Busy == 0 {
			continue
		}
		row := history.Removals.Row(i)
		remover := explain.Remover(a.h, row)
		k := slices.IndexFunc(losses, func(l loss) bool { return l.Pool == r.Pool && l.remover == remover })
		if k < 0 {
			k, losses = len(losses), append(losses, loss{
				Harm: Harm{Kind: BusyVMsLost, Pool: r.Pool, At: r.At}, remover: remover,
			})
		}
		l := &losses[k]
		if l.Until, l.Count, l.pods = r.At, l.Count+r.Busy, l.pods+r.Pods; r.Busy > l.largest {
			l.row, l.largest = row, r.Busy
		}
	}
	for _, l := range losses {
		vms := prose.Count(l.Count, "busy VM")
		l.Cause, l.Amount = explain.CauseOfLoss(a.h, l.row), int64(l.Count)
		l.Brief = fmt.Sprintf("%s lost %s", vms, when(l.At, l.Until))
		l.Message = fmt.Sprintf("pool %q lost %s with %s %s: %s",
			a.h.Pools[l.Pool].Name, vms, prose.Count(l.pods, "running pod"), when(l.At, l.Until), l.remover)
		found = append(found, l.Harm)
	}
	return found
}

// vmsWasted is VMs that were bought and removed before they were nodes. An evicted one was not discarded.
func (a *assessor) vmsWasted() (found []Harm) {
	for i, r := range a.h.Removals {
		if len(r.Unused) == 0 || r.By == history.Azure {
			continue
		}
		row := history.Removals.Row(i)
		reason := a.explain().Waste(row)
		k := slices.IndexFunc(found, func(h Harm) bool { return h.reason.Like(reason) })
		if k < 0 {
			k, found = len(found), append(found, Harm{
				Kind: VMsWasted, Pool: r.Pool, At: r.At, reason: reason, row: row,
			})
		}
		found[k].Until, found[k].Count = r.At, found[k].Count+len(r.Unused)
	}
	for i := range found {
		h := &found[i]
		h.Cause, h.Amount = h.reason.Cause(), int64(h.Count)
		h.Brief = fmt.Sprintf("%s bought and discarded unused", prose.Count(h.Count, "VM"))
		h.Message = fmt.Sprintf("%s, %s: %s", h.Brief, when(h.At, h.Until), h.reason)
	}
	return found
}

// surgeRemoved has a harm for each pool in which the autoscaler took nodes away from an upgrade.
func (a *assessor) surgeRemoved() (found []Harm) {
	for i, r := range a.h.Removals {
		if r.Surge == 0 {
			continue
		}
		k := slices.IndexFunc(found, func(h Harm) bool { return h.Pool == r.Pool })
		if row := history.Removals.Row(i); k < 0 {
			harm := Harm{Kind: VMsWasted, Pool: r.Pool, At: r.At, reason: a.explain().Surge(row), row: row}
			k, found = len(found), append(found, harm)
		}
		found[k].Until, found[k].Count = r.At, found[k].Count+r.Surge
	}
	for i := range found {
		h := &found[i]
		h.Cause, h.Amount = h.reason.Cause(), int64(h.Count)
		h.Brief = "the autoscaler removed " + prose.Count(h.Count, "surge node")
		h.Message = fmt.Sprintf("%s %s: %s", h.Brief, when(h.At, h.Until), h.reason)
	}
	return found
}

// How many times as long as its removal should take a VM must be idle to count as harm.
const (
	// idleForGood is for one that is still there when the run ends. Time in which
	// scale-down is at work elsewhere, or cools down after a scale-up, does not count.
	idleForGood = 2
	// idleForLong is for any, and all time counts.
	idleForLong = 6
)

// idleVMs is VMs above a pool's min that ran no pod for far longer than their removal should take.
func (a *assessor) idleVMs() (found []Harm) {
	h := a.h
	if h.ScaleDown.HasClusterMinimum {
		return nil // like a pool's min, it may call for them
	}
	idle := make([][]spell, len(h.Pools))
	var patient *period.Stopwatch
	consider := func(pool, vms int, p period.Period, state explain.Idleness, should time.Duration, row history.Ref) {
		if p.Length() <= idleForGood*should {
			return
		}
		if p = aboveMin(h, pool, p); p.Length() <= idleForLong*should {
			if patient == nil {
				patient = period.NewStopwatch(period.Outside(scaleDownBusy(h)))
			}
			if _, passes := patient.Passes(p, idleForGood*should); !passes || p.Until < h.End {
				return
			}
		}
		// Of those that are idle together, only as many as the pool has above its min could go.
		spare := overMin(&h.Pools[pool], h.StateAt(pool, p.Until-time.Second))
		for _, other := range idle[pool] {
			if other.From < p.Until && p.Until <= other.Until {
				spare -= other.count
			}
		}
		if spare > 0 {
			overdue := period.Of(p.From+should, p.Until)
			reasons := a.explain().Idle(pool, state, overdue)
			idle[pool] = append(idle[pool], spell{Period: p, count: min(vms, spare), reasons: reasons, row: row})
		}
	}
	for _, e := range slices.Backward(h.Empties) {
		if p := period.Seconds(e.Since, e.Until); e.Ready {
			consider(e.Pool, e.Nodes, p, explain.EmptyNode, h.Pools[e.Pool].ScaleDown.Wait, history.Ref{})
		} else {
			consider(e.Pool, e.Nodes, p, explain.UnreadyNode, h.Pools[e.Pool].ScaleDown.UnreadyWait, history.Ref{})
		}
	}
	for i := range h.Mishaps {
		if m := &h.Mishaps[i]; m.Kind == history.NeverRegisters {
			for _, life := range a.explain().Unregistered(m) {
				consider(m.Pool, 1, life, explain.NoNode, h.ScaleDown.UnregisteredWait, history.Mishaps.Row(i))
			}
		}
	}
	for pool, all := range idle {
		for _, group := range groupByReason(all) {
			harm, lasted, why := group.harm(IdleVMs, h.End)
			vms := prose.Count(harm.Count, "VM")
			harm.Brief = fmt.Sprintf("%s stayed empty for %s", vms, lasted)
			harm.Message = fmt.Sprintf("%s of pool %q stayed empty for %s: %s", vms, h.Pools[pool].Name, lasted, why)
			found = append(found, harm)
		}
	}
	return found
}

// overMin returns by how many the VMs that are not parked exceed the pool's min.
func overMin(pool *history.Pool, s history.PoolState) int {
	return int(s.VMs-s.Parked) - pool.BoundsIn(s).Min
}

// aboveMin returns the last unbroken part of the period in which the pool had more VMs than its min.
func aboveMin(h *history.History, pool int, p period.Period) period.Period {
	samples, last := h.Pools[pool].Samples, period.Of(p.Until, p.Until)
	for i := h.Pools[pool].SampleAt(p.Until - time.Second); i >= 0 && last.From > p.From; i-- {
		switch s := &samples[i]; {
		case overMin(&h.Pools[pool], s.PoolState) > 0:
			last.From = s.At
		case last.Length() > 0:
			return last.Within(p)
		default:
			last = period.Of(s.At, s.At)
		}
	}
	return last.Within(p)
}

// scaleDownBusy returns the time in which a healthy autoscaler leaves an empty node for later.
func scaleDownBusy(h *history.History) (busy []period.Period) {
	for i := range h.Calls {
		switch c := &h.Calls[i]; {
		case c.By != history.Autoscaler || c.Troubled():
		case c.API.ScalesDown():
			busy = append(busy, period.Seconds(c.At, c.Ends+h.ScanInterval+h.ScaleDown.DelayAfterDelete))
		case c.Grows():
			busy = append(busy, period.Seconds(c.At, max(c.Ends, c.At+h.ScaleDown.DelayAfterAdd)))
		}
	}
	return busy
}
