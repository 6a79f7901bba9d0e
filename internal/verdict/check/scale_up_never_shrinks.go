package check

import (
	"fmt"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
)

// scaleUpNeverShrinks breaks when a capacity sent by IncreaseSize removes VMs.
type scaleUpNeverShrinks struct{}

func (scaleUpNeverShrinks) find(j *judge) {
	for i := range j.h.Calls {
		if shrinks(j.h, &j.h.Calls[i]) {
			j.reportRow(history.Calls, i)
		}
	}
}

func (scaleUpNeverShrinks) words(h *history.History, v Violation) (message, label string) {
	c := callOf(h, v.Row)
	had, vms := stayingBefore(c), prose.Count(c.Removes, "VM")
	if c.Outcome == history.Failed || c.Outcome == history.Hung {
		return fmt.Sprintf("a scale-up sent %d while Azure had %d, and began to remove %s", c.Capacity, had, vms),
			fmt.Sprintf("sent %d, had %d: began to remove %s", c.Capacity, had, vms)
	}
	return fmt.Sprintf("a scale-up sent %d while Azure had %d, and removed %s", c.Capacity, had, vms),
		fmt.Sprintf("sent %d, had %d: %s removed", c.Capacity, had, vms)
}

func (scaleUpNeverShrinks) gather(c *chain, v Violation) { c.add(v.Row) }

func (scaleUpNeverShrinks) cause(h *history.History, v Violation) string {
	return driftBehind(h, callOf(h, v.Row)).cause()
}
