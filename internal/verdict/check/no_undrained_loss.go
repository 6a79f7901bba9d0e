package check

import (
	"fmt"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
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
	return fmt.Sprintf("%s went with no drain, and %s with %s", prose.Count(r.Busy, "busy VM"), prose.Count(r.Pods, "pod"), prose.Plural(r.Busy, "it", "them")),
		prose.Count(r.Busy, "busy VM") + " lost"
}

func (r noUndrainedLoss) gather(c *chain, v Violation) {
	c.add(v.Row)
	c.add(r.exitsDuringDelete(c.h, v)...)
	c.add(r.staleViews(c.h, v)...)
}

func (r noUndrainedLoss) cause(h *history.History, v Violation) string {
	call := callOf(h, h.Removals[v.Row.Index].Cause)
	if call == nil {
		return causeOther
	}
	if shrinks(h, call) {
		return driftBehind(h, call).cause()
	}
	if call.API == history.SetCapacity {
		return causeStaleAfterDeletes // an agent pool ends its deletes by writing a count that it read before them
	}
	if d := decisionOf(h, call.Cause); cleansUp(d) {
		switch {
		case d.Cause.Table == history.Spans || len(r.staleViews(h, v)) > 0:
			return causeOutage
		case d.Cause.Table == history.Mishaps && h.Mishaps[d.Cause.Index].Kind == history.IDMismatch:
			return causeIDMismatch
		}
		return causeCleanUp
	}
	switch {
	case len(r.staleViews(h, v)) > 0:
		return causeOutage
	case call.Outcome == history.LostReply:
		return causeLostReply
	case len(r.exitsDuringDelete(h, v)) > 0:
		return causeRestart
	case call.Outcome == history.Failed:
		return causeFailingDeletes
	case call.Fault.Table != history.None:
		return causeUnseenDeletes
	}
	return causeUntainted
}

// exitsDuringDelete returns the exits between a delete and its end. A new process
// takes the taints off, so that pods come back to the doomed nodes.
func (noUndrainedLoss) exitsDuringDelete(h *history.History, v Violation) []history.Ref {
	var exits []history.Ref
	if call := callOf(h, h.Removals[v.Row.Index].Cause); call != nil && call.API == history.DeleteInstances {
		for i, e := range h.Exits {
			if call.At <= e.At && e.At <= v.At {
				exits = append(exits, ref(history.Exits, i))
			}
		}
	}
	return exits
}

// staleViews returns the spans in which the autoscaler, as it decided on a delete, could not see the node's pods.
func (noUndrainedLoss) staleViews(h *history.History, v Violation) []history.Ref {
	call := callOf(h, h.Removals[v.Row.Index].Cause)
	if call == nil || call.API != history.DeleteInstances {
		return nil
	}
	decided := call.At
	if d := decisionOf(h, call.Cause); d != nil {
		decided = d.At
	}
	return spansDuring(h, interval{decided, call.At}, func(s *history.Span) bool { return s.Kind == history.StaleView && !ofOtherClient(s) })
}

// untainted reports whether a taint came off between a scale-down's delete and the loss of its VMs.
func untainted(h *history.History, r *history.Removal) bool {
	call := callOf(h, r.Cause)
	if call == nil {
		return false
	}
	d := decisionOf(h, call.Cause)
	if d == nil || d.Kind != history.ScaleDown || call.API != history.DeleteInstances {
		return false
	}
	samples := h.Pools[r.Pool].Samples
	for i := max(1, sampleAt(samples, call.At)); i < len(samples) && samples[i].At < tick.Floor(r.At); i++ {
		if was, is := samples[i-1], samples[i]; was.TaintedNodes-is.TaintedNodes > max(0, was.VMs-is.VMs) {
			return true
		}
	}
	return false
}
