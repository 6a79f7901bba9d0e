package explain

import (
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// Remover says in a clause who took the VMs of a removal, and by what kind of call.
func Remover(h *history.History, row history.Ref) string {
	removal := &h.Removals[row.Index]
	switch call := h.Call(removal.Cause); {
	case removal.By == history.Azure:
		return "Azure evicted Spot VMs"
	case byUpgrade(h, call):
		return "AKS's upgrade removed them"
	case removal.By == history.Outside:
		return "someone other than the autoscaler shrank the scale set"
	case call == nil:
		return "the autoscaler removed VMs"
	case h.Shrinks(call) && leftOutParked(h, call) > 0:
		return "a scale-up sent a capacity that left out the parked VMs"
	case h.Shrinks(call):
		return "a scale-up sent a capacity below the number of VMs"
	case call.API == history.SetCapacity:
		return "the autoscaler sent a capacity below the number of VMs"
	case h.Decision(call.Cause).CleansUp():
		return "the autoscaler took working VMs for failed or unregistered ones, and deleted them"
	case removal.Parked:
		return "scale-down deallocated nodes that had pods on them by then"
	}
	return "scale-down deleted nodes that had pods on them by then"
}

// CauseOfLoss names what lay behind a removal of VMs that were still wanted.
func CauseOfLoss(h *history.History, row history.Ref) Cause {
	removal := &h.Removals[row.Index]
	call := h.Call(removal.Cause)
	switch {
	case removal.By == history.Azure:
		return SpotEviction
	case removal.By == history.Outside:
		return OutsideWriter
	case call == nil:
		return UncheckedDelete
	case h.Shrinks(call):
		return DriftBehind(h, call).Cause()
	case call.API == history.SetCapacity:
		return StaleAfterDeletes // an agent pool ends its deletes by writing a count that it read before them
	case len(staleViews(h, removal)) > 0:
		return Outage
	}
	if d := h.Decision(call.Cause); d.CleansUp() {
		switch {
		case d.Cause.Table == history.Spans:
			return Outage
		case d.Cause.Table == history.Mishaps && h.Mishaps[d.Cause.Index].Kind == history.IDMismatch:
			return IDMismatch
		}
		return CleanUp
	}
	switch {
	case call.Outcome == history.LostReply:
		return LostReply
	case len(exitsDuringDelete(h, removal)) > 0:
		return Restart
	case call.API == history.Deallocate && call.Troubled():
		return FailingDeallocates
	case call.Outcome == history.Failed:
		return FailingDeletes
	case call.Fault.Table != history.None:
		return UnseenDeletes
	}
	return Untainted
}

// AddLoss takes in a removal of busy VMs, and what let pods be on them.
func (c *Chain) AddLoss(row history.Ref) {
	removal := &c.h.Removals[row.Index]
	c.Add(row)
	c.Add(exitsDuringDelete(c.h, removal)...)
	c.Add(staleViews(c.h, removal)...)
}

// exitsDuringDelete returns the exits between a delete and its end. A new process
// takes the taints off, so that pods come back to the doomed nodes.
func exitsDuringDelete(h *history.History, r *history.Removal) (exits []history.Ref) {
	if call := h.Call(r.Cause); call != nil && call.API.ScalesDown() {
		for i, e := range h.Exits {
			if call.At <= e.At && e.At <= r.At {
				exits = append(exits, history.Exits.Row(i))
			}
		}
	}
	return exits
}

// staleViews returns the spans in which the autoscaler, as it decided on a delete, could not see the node's pods.
func staleViews(h *history.History, r *history.Removal) []history.Ref {
	call := h.Call(r.Cause)
	if call == nil || !call.API.ScalesDown() {
		return nil
	}
	decided := call.At
	if d := h.Decision(call.Cause); d != nil {
		decided = d.At
	}
	return period.Of(decided, call.At).Spans(h, func(s *history.Span) bool {
		return s.Kind == history.StaleView && !OfOtherClient(s)
	})
}

// untainted reports whether a taint came off between a scale-down's delete and the loss of its VMs.
func untainted(h *history.History, r *history.Removal) bool {
	call := h.Call(r.Cause)
	if call == nil {
		return false
	}
	d := h.Decision(call.Cause)
	if d == nil || d.Kind != history.ScaleDown || !call.API.ScalesDown() {
		return false
	}
	samples := h.Pools[r.Pool].Samples
	for i := max(1, h.Pools[r.Pool].SampleAt(call.At)); i < len(samples) && samples[i].At < tick.Floor(r.At); i++ {
		if was, is := samples[i-1], samples[i]; was.TaintedNodes-is.TaintedNodes > max(0, was.VMs-is.VMs) {
			return true
		}
	}
	return false
}
