package explain

// This file has the causes and words of Deallocate mode and of AKS's upgrades.

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// The causes that only AKS has.
const (
	ParkedLeftOut      Cause = "parked VMs left out of a PUT"
	ParkedMiscounted   Cause = "miscounted parked VMs"
	FailedStart        Cause = "failed start"
	FailingDeallocates Cause = "failing deallocations"
	SurgeRemoved       Cause = "scale-down during an upgrade"
	Upgrade            Cause = "upgrade"
	PoolEdit           Cause = "pool edit"
)

// leftOutParked returns how many parked VMs a scale-up of the autoscaler failed to add back to its target.
func leftOutParked(h *history.History, c *history.Call) int {
	d := h.Decision(c.Cause)
	if c.API != history.SetCapacity || d == nil || !d.ScalesUp() || !h.Pools[c.Pool].Deallocates {
		return 0
	}
	// The size as the scale-up began: a call that is tried again can outlive it.
	for _, size := range h.SizesBack(c.Size) {
		if size.Seq < d.Seq || size.At == d.At {
			return max(0, size.To-(c.Capacity-d.Nodes))
		}
	}
	return 0
}

// parkedRequest is request for a PUT that left parked VMs out.
func (e *Explainer) parkedRequest(calls []*history.Call) string {
	first, parked := calls[0], leftOutParked(e.h, calls[0])
	return fmt.Sprintf("the autoscaler sent a capacity of %s%s, where Azure had %d. It had too few parked VMs that it "+
		"could start, and added to a target that left out the %d that it took for parked",
		numbers(calls, func(c *history.Call) int { return c.Capacity }), repeats(len(calls)),
		first.StayingBefore(), parked)
}

// UnsettledPower returns the starts and deallocations that went wrong in the pool of a call, and had not
// ended ten minutes before it: the cached list may have had their VMs as they were meant to be.
func UnsettledPower(h *history.History, row history.Ref) (rows []history.Ref) {
	call := h.Call(row)
	for i := range h.Calls[:row.Index] {
		c := &h.Calls[i]
		ofPower := c.API == history.Start || c.API == history.Deallocate
		if ofPower && c.Pool == call.Pool && c.Troubled() && c.Ends > call.At-10*time.Minute {
			rows = append(rows, history.Calls.Row(i))
		}
	}
	return rows
}

// starts are the times for which parked VMs were on their way, or seemed to be.
func (e *Explainer) starts(pool int) (troubled, healthy []obstacle) {
	for i := range e.h.Calls {
		c, row := &e.h.Calls[i], history.Calls.Row(i)
		if c.Pool != pool || c.API != history.Start || c.Outcome == history.Rejected {
			continue
		}
		o := obstacle{Period: period.Seconds(c.At, min(c.Ends, e.h.End)+e.h.RegisterTime), pool: pool, row: row}
		switch takes := c.Ends - c.At; {
		case c.Outcome == history.Failed:
			troubled = append(troubled, e.failedStart(row).during(o.Period))
		case c.Outcome == history.Hung:
			o.cause, o.say = FailedStart, saying("Azure never finished starting parked VMs of "+e.pool(pool))
			troubled = append(troubled, o)
		case takes+e.h.RegisterTime > e.h.ScaleUpTime:
			o.cause = SlowProvisioning
			o.say = saying(fmt.Sprintf("Azure took %s to start parked VMs of %s",
				prose.Clock(takes.Round(time.Second)), e.pool(pool)))
			troubled = append(troubled, o)
		default:
			o.cause, o.say = Provisioning, saying("parked VMs of "+e.pool(pool)+" were starting")
			healthy = append(healthy, o)
		}
	}
	return troubled, healthy
}

func (e *Explainer) failedStart(row history.Ref) obstacle {
	c := e.h.Call(row)
	text := fmt.Sprintf("parked VMs of %s failed to start%s", e.pool(c.Pool), aside(c.Code))
	if !slices.ContainsFunc(e.h.Backoffs, func(b history.Backoff) bool { return b.Pool == c.Pool && b.At > c.At }) {
		text += ", which brought no backoff"
	}
	return obstacle{cause: FailedStart, pool: c.Pool, row: row, say: saying(text)}
}

// idleScaleUps is the time after each scale-up of a pool in Deallocate mode that gave it no VM,
// though the provider reported no error.
func (e *Explainer) idleScaleUps(pool int) (all []obstacle) {
	if !e.h.Pools[pool].Deallocates {
		return nil
	}
	for i := range e.h.Decisions {
		d := &e.h.Decisions[i]
		if d.Pool != pool || !d.ScalesUp() || d.Err != "" {
			continue
		}
		calls := e.callsOf[history.Decisions.Row(i)]
		if len(calls) == 0 {
			continue
		}
		first, last := e.h.Call(calls[0]), e.h.Call(calls[len(calls)-1])
		if last.Creates > 0 || leftOutParked(e.h, last) == 0 {
			continue
		}
		text := "each scale-up of " + e.pool(pool) + " sent a capacity that left out its parked VMs, and so added none"
		o := obstacle{cause: ParkedLeftOut, pool: pool, row: calls[len(calls)-1], say: saying(text)}
		if first.API == history.Start && first.Outcome == history.Rejected {
			o.cause, o.say = FailedStart, saying("Azure refused to start parked VMs"+aside(first.Code)+"; "+text)
		}
		all = append(all, o.during(period.Seconds(d.At, last.At+e.h.ScanInterval+time.Second)))
	}
	return all
}

// outOfServiceAfter returns the second in which a VM was first removed or parked after a row,
// or else the end of the run.
func (e *Explainer) outOfServiceAfter(row history.Entry, id int32) time.Duration {
	for _, r := range e.removalsOf[vm{row.Pool, id}] {
		if removal := e.h.Entry(r); removal.Seq > row.Seq {
			return tick.Floor(removal.At)
		}
	}
	return e.h.End
}

// upgrades are the times for which AKS was upgrading a pool.
func (e *Explainer) upgrades(pool int) (all []obstacle) {
	for i, in := range e.h.Inputs {
		switch {
		case in.Pool != pool:
		case in.Kind == history.Upgrade:
			text := saying("AKS was upgrading " + e.pool(pool))
			all = append(all, obstacle{
				Period: period.Seconds(in.At, e.h.End), cause: Upgrade, pool: pool, row: history.Inputs.Row(i), say: text,
			})
		case in.Kind == history.UpgradeEnded:
			all[len(all)-1].Until = tick.Floor(in.At)
		}
	}
	return all
}

// byUpgrade reports whether the call is one of AKS's, for an upgrade.
func byUpgrade(h *history.History, c *history.Call) bool {
	return c != nil && c.Cause.Table == history.Inputs && h.Inputs[c.Cause.Index].Kind == history.Upgrade
}

// Surge tells of a removal by the autoscaler of nodes that an upgrade counted on.
func (e *Explainer) Surge(row history.Ref) Reason {
	pool, cause, why := e.h.Entry(row).Pool, CauseOfLoss(e.h, row), Remover(e.h, row)
	if call := e.h.Call(e.h.Entry(row).Cause); call != nil {
		if d := e.h.Decision(call.Cause); d != nil && d.Kind == history.ScaleDown {
			cause, why = SurgeRemoved, "its new nodes counted as unneeded for scale-down-unneeded-time"
		}
	}
	text := fmt.Sprintf("while AKS upgraded %s, %s", e.pool(pool), why)
	return Reason{h: e.h, longest: obstacle{cause: cause, pool: pool, row: row, say: saying(text)}}
}

// UpgradeEnd says how an upgrade ended.
func UpgradeEnd(in *history.Input) string {
	if in.To == 0 {
		return "the upgrade ended, with " + prose.Count(in.From, "node") + " replaced"
	}
	why := "a drain did not end in 30 minutes"
	if in.Cause.Table == history.Calls {
		why = "it could not get its surge nodes"
	}
	return fmt.Sprintf("the upgrade failed with %s still to replace, as %s", prose.Count(in.To, "node"), why)
}
