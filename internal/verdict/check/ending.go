package check

import (
	"slices"

	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// PendingAtEnd counts the pods that were pending when the run ended.
func PendingAtEnd(h *history.History) (pods int) {
	for i := range h.Workloads {
		if demand := h.Workloads[i].Demand; len(demand) > 0 {
			pods += int(demand[len(demand)-1].Pending)
		}
	}
	return pods
}

// DownAtEnd reports whether the autoscaler was out of action when the run ended.
func DownAtEnd(h *history.History) bool {
	return slices.ContainsFunc(h.Spans, func(s history.Span) bool {
		return s.StopsAutoscaler() && !explain.OfOtherClient(&s) && s.Until >= h.End
	})
}

// Uneventful reports whether a run gave neither the autoscaler nor a pod autoscaler anything to do or to withstand.
func Uneventful(h *history.History) bool {
	fired := slices.ContainsFunc(h.Faults, func(f history.Fault) bool { return f.Fired > 0 })
	loaded := slices.ContainsFunc(h.Workloads, func(w history.Workload) bool { return w.Autoscaled })
	rows := len(h.Decisions) + len(h.Calls) + len(h.Removals) + len(h.Waits) + len(h.Exits)
	return rows == 0 && !fired && !loaded
}
