package check

import (
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// capacityWithinBounds breaks when Azure accepts a call of the autoscaler that
// takes working VMs from a pool to below its min, or asks for more than its max.
type capacityWithinBounds struct{}

func aboveMax(h *history.History, c *history.Call) bool {
	switch most := h.BoundsFor(c.Entry).Max; c.API {
	case history.SetCapacity:
		return c.Capacity-c.Parked > most
	case history.Start:
		return c.Resumes > 0 && c.Active() > most
	default:
		return false
	}
}

func takesBelowMin(h *history.History, c *history.Call) bool {
	return c.RemovesWorking > 0 && c.Active() < h.BoundsFor(c.Entry).Min
}

// CrossesBounds reports whether the call breaks capacity-within-bounds.
func CrossesBounds(h *history.History, c *history.Call) bool {
	return c.By == history.Autoscaler && c.Outcome != history.Rejected && (aboveMax(h, c) || takesBelowMin(h, c))
}

// Shortfall returns by how many VMs at most the autoscaler took a pool below its min.
func Shortfall(h *history.History, pool int) (vms int) {
	for i := range h.Calls {
		c := &h.Calls[i]
		if c.Pool == pool && c.By == history.Autoscaler && c.Outcome != history.Rejected && takesBelowMin(h, c) {
			vms = max(vms, h.BoundsFor(c.Entry).Min-c.Active())
		}
	}
	return vms
}

func (capacityWithinBounds) find(j *judge) {
	for i := range j.h.Calls {
		if CrossesBounds(j.h, &j.h.Calls[i]) {
			j.reportRow(history.Calls, i)
		}
	}
}

func (capacityWithinBounds) words(h *history.History, v Violation) (message, label string) {
	c, pool := h.Call(v.Row), h.BoundsFor(h.Entry(v.Row))
	if aboveMax(h, c) && (c.Parked > 0 || c.API == history.Start) {
		return fmt.Sprintf("a scale-up left %s that were not parked, above the maximum of %d",
			prose.Count(c.Active(), "VM"), pool.Max), fmt.Sprintf("ran %d, max %d", c.Active(), pool.Max)
	}
	if aboveMax(h, c) {
		return fmt.Sprintf("Azure accepted a capacity of %d, above the maximum of %d", c.Capacity, pool.Max),
			fmt.Sprintf("sent %d, max %d", c.Capacity, pool.Max)
	}
	what := "a delete"
	switch c.API {
	case history.Deallocate:
		what = "a deallocation"
	case history.SetCapacity:
		what = fmt.Sprintf("a capacity of %d", c.Capacity)
	}
	return fmt.Sprintf("%s took %s and left %d, below the minimum of %d",
			what, prose.Count(c.RemovesWorking, "working VM"), c.Active(), pool.Min),
		fmt.Sprintf("left %d, min %d", c.Active(), pool.Min)
}

func (capacityWithinBounds) gather(c *explain.Chain, h *history.History, v Violation) {
	c.Add(v.Row)
	c.Add(explain.UnsettledPower(h, v.Row)...)
	if call := h.Call(v.Row); aboveMax(h, call) {
		c.Add(lastOutsideGrowth(h, v.Row))
	} else {
		c.AddDrift(explain.DriftBehind(h, call))
	}
}

func (capacityWithinBounds) cause(h *history.History, v Violation) explain.Cause {
	c := h.Call(v.Row)
	if aboveMax(h, c) {
		switch {
		case lastOutsideGrowth(h, v.Row).Table != history.None:
			return explain.OutsideGrowth
		case h.Pools[v.Pool].Deallocates:
			return explain.ParkedMiscounted
		}
		return explain.UncheckedScaleUp
	}
	if size, ok := h.Believed(c); c.API.ScalesDown() && ok && size-len(c.IDs) < h.BoundsFor(c.Entry).Min {
		return causeOfCrossing(c) // it crossed by its own count too
	}
	return explain.DriftBehind(h, c).Cause()
}

// causeOfCrossing is for a delete that passed the minimum with no wrong size to blame.
func causeOfCrossing(c *history.Call) explain.Cause {
	if len(c.IDs) > 1 {
		return explain.BatchDelete
	}
	return explain.UncheckedDelete
}

// lastOutsideGrowth returns the latest growth by someone else before the call, in its pool.
// Every provider checks its own count against the max, so only that can carry a call past it.
func lastOutsideGrowth(h *history.History, call history.Ref) history.Ref {
	for i, c := range slices.Backward(h.Calls[:call.Index]) {
		if c.Pool == h.Calls[call.Index].Pool && c.By == history.Outside && c.Creates > 0 {
			return history.Calls.Row(i)
		}
	}
	return history.Ref{}
}
