package check

import (
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
)

// capacityWithinBounds breaks when Azure accepts a call of the autoscaler that
// takes working VMs from a pool to below its min, or asks for more than its max.
type capacityWithinBounds struct{}

func aboveMax(h *history.History, c *history.Call) bool {
	return c.API == history.SetCapacity && c.Capacity > h.Pools[c.Pool].Max
}

func (capacityWithinBounds) find(j *judge) {
	for i := range j.h.Calls {
		c := &j.h.Calls[i]
		if c.By != history.Autoscaler || c.Outcome == history.Rejected {
			continue
		}
		if aboveMax(j.h, c) || c.RemovesWorking > 0 && c.Leaves < j.h.Pools[c.Pool].Min {
			j.reportRow(history.Calls, i)
		}
	}
}

func (capacityWithinBounds) words(h *history.History, v Violation) (message, label string) {
	c, pool := callOf(h, v.Row), &h.Pools[v.Pool]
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

func (capacityWithinBounds) gather(c *chain, v Violation) {
	c.add(v.Row)
	if call := callOf(c.h, v.Row); aboveMax(c.h, call) {
		c.add(lastOutsideGrowth(c.h, v.Row))
	} else {
		c.addDrift(driftBehind(c.h, call))
	}
}

func (capacityWithinBounds) cause(h *history.History, v Violation) string {
	c := callOf(h, v.Row)
	if aboveMax(h, c) {
		if lastOutsideGrowth(h, v.Row).Table == history.None {
			return causeOther
		}
		return causeOutsideGrowth
	}
	if size, ok := believed(h, c); c.API == history.DeleteInstances && ok && size-len(c.IDs) < h.Pools[v.Pool].Min {
		return causeOfCrossing(c) // it crossed by its own count too
	}
	return driftBehind(h, c).cause()
}

// lastOutsideGrowth returns the latest growth by someone else before the call, in its pool.
// Every provider checks its own count against the max, so only that can carry a call past it.
func lastOutsideGrowth(h *history.History, call history.Ref) history.Ref {
	for i, c := range slices.Backward(h.Calls[:call.Index]) {
		if c.Pool == h.Calls[call.Index].Pool && c.By == history.Outside && c.Creates > 0 {
			return ref(history.Calls, i)
		}
	}
	return history.Ref{}
}
