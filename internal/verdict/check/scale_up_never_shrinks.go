package check

import (
	"fmt"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// scaleUpNeverShrinks breaks when a capacity sent by IncreaseSize removes VMs.
type scaleUpNeverShrinks struct{}

func (scaleUpNeverShrinks) find(j *judge) {
	for i := range j.h.Calls {
		if j.h.Shrinks(&j.h.Calls[i]) {
			j.reportRow(history.Calls, i)
		}
	}
}

func (scaleUpNeverShrinks) words(h *history.History, v Violation) (message, label string) {
	c := h.Call(v.Row)
	had, vms := c.StayingBefore(), prose.Count(c.Removes, "VM")
	if c.Outcome == history.Failed || c.Outcome == history.Hung {
		return fmt.Sprintf("a scale-up sent %d while Azure had %d, and began to remove %s", c.Capacity, had, vms),
			fmt.Sprintf("sent %d, had %d: began to remove %s", c.Capacity, had, vms)
	}
	return fmt.Sprintf("a scale-up sent %d while Azure had %d, and removed %s", c.Capacity, had, vms),
		fmt.Sprintf("sent %d, had %d: %s removed", c.Capacity, had, vms)
}

func (scaleUpNeverShrinks) gather(c *explain.Chain, h *history.History, v Violation) { c.Add(v.Row) }

func (scaleUpNeverShrinks) cause(h *history.History, v Violation) explain.Cause {
	return explain.DriftBehind(h, h.Call(v.Row)).Cause()
}
