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
	return c.API == history.SetCapacity && c.Capacity > h.Pools[c.Pool].Max
}

func takesBelowMin(h *history.History, c *history.Call) bool {
	return c.RemovesWorking > 0 && c.Leaves < h.Pools[c.Pool].Min
}

// Shortfall returns by how many VMs at most the autoscaler took a pool below its min.
func Shortfall(h *history.History, pool int) (vms int) {
	for i := range h.Calls {
		c := &h.Calls[i]
		if c.Pool == pool && c.By == history.Autoscaler && c.Outcome != history.Rejected && takesBelowMin(h, c) {
			vms = max(vms, h.Pools[pool].Min-c.Leaves)
		}
	}
	return vms
}

func (capacityWithinBounds) find(j *judge) {
	for i := range j.h.Calls {
		c := &j.h.Calls[i]
		if c.By != history.Autoscaler || c.Outcome == history.Rejected {
			continue
		}
		if aboveMax(j.h, c) || takesBelowMin(j.h, c) {
			j.reportRow(history.Calls, i)
		}
	}
}

func (capacityWithinBounds) words(h *history.History, v Violation) (message, label string) {
	c, pool := h.Call(v.Row), &h.Pools[v.Pool]
	if aboveMax(h, c) {
		return fmt.Sprintf("Azure accepted a capacity of %d, above the maximum of %d", c.Capacity, pool.Max),
			fmt.Sprintf("sent %d, max %d", c.Capacity, pool.Max)
	}
	what := "a delete"
	if c.API == history.SetCapacity {
		what = fmt.Sprintf("a capacity of %d", c.Capacity)
	}
	return fmt.Sprintf("%s took %s and left %d, below the minimum of %d", what, prose.Count(c.RemovesWorking, "working VM"), c.Leaves, pool.Min),
		fmt.Sprintf("left %d, min %d", c.Leaves, pool.Min)
}

func (capacityWithinBounds) gather(c *explain.Chain, h *history.History, v Violation) {
	c.Add(v.Row)
	if call := h.Call(v.Row); aboveMax(h, call) {
		c.Add(lastOutsideGrowth(h, v.Row))
	} else {
		c.AddDrift(explain.DriftBehind(h, call))
	}
}

func (capacityWithinBounds) cause(h *history.History, v Violation) explain.Cause {
	c := h.Call(v.Row)
	if aboveMax(h, c) {
		if lastOutsideGrowth(h, v.Row).Table == history.None {
			return explain.UncheckedScaleUp
		}
		return explain.OutsideGrowth
	}
	if size, ok := h.Believed(c); c.API == history.DeleteInstances && ok && size-len(c.IDs) < h.Pools[v.Pool].Min {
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
