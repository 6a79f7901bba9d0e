package check

import (
	"fmt"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// noUndrainedLoss breaks when a call of the autoscaler removes a VM that
// still runs pods.
type noUndrainedLoss struct{}

func (noUndrainedLoss) find(j *judge) {
	for i := range j.h.Removals {
		if r := &j.h.Removals[i]; r.By == history.Autoscaler && r.Busy > 0 {
			j.reportRow(history.Removals, i)
		}
	}
}

func (noUndrainedLoss) words(h *history.History, v Violation) (message, label string) {
	r := &h.Removals[v.Row.Index]
	return fmt.Sprintf("%s went with no drain, and %s with %s",
			prose.Count(r.Busy, "busy VM"), prose.Count(r.Pods, "pod"), prose.Plural(r.Busy, "it", "them")),
		prose.Count(r.Busy, "busy VM") + " lost"
}

func (noUndrainedLoss) gather(c *explain.Chain, h *history.History, v Violation) { c.AddLoss(v.Row) }

func (noUndrainedLoss) cause(h *history.History, v Violation) explain.Cause {
	return explain.CauseOfLoss(h, v.Row)
}
