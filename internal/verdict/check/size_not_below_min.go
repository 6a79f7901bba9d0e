package check

import (
	"fmt"

	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// sizeNotBelowMin breaks when the autoscaler's own bookkeeping takes curSize below min.
type sizeNotBelowMin struct{}

func (sizeNotBelowMin) find(j *judge) {
	for i := range j.h.Sizes {
		c := &j.h.Sizes[i]
		own := c.Reason != history.SizeRead && c.Reason != history.SizeForgotten
		if own && c.To < c.From && c.To < j.h.BoundsFor(c.Entry).Min {
			j.reportRow(history.Sizes, i)
		}
	}
}

func (sizeNotBelowMin) words(h *history.History, v Violation) (message, label string) {
	c, least := &h.Sizes[v.Row.Index], h.BoundsFor(h.Entry(v.Row)).Min
	return fmt.Sprintf("the believed size went from %d to %d, below the minimum of %d", c.From, c.To, least),
		fmt.Sprintf("believed %d, min %d", c.To, least)
}

func (sizeNotBelowMin) gather(c *explain.Chain, h *history.History, v Violation) {
	c.Add(v.Row)
	c.AddDrift(explain.DriftOf(h, v.Pool, v.Row, v.At, explain.TooLow))
}

func (sizeNotBelowMin) cause(h *history.History, v Violation) explain.Cause {
	call := h.Call(h.Sizes[v.Row.Index].Cause)
	if call != nil && call.API == history.SetCapacity && h.Pools[v.Pool].Deallocates {
		return explain.DriftBehind(h, call).Cause()
	}
	if call != nil && call.Leaves < h.BoundsFor(call.Entry).Min {
		return causeOfCrossing(call) // a true size would have crossed too
	}
	return explain.DriftOf(h, v.Pool, v.Row, v.At, explain.TooLow).Cause()
}
