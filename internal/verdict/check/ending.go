package check

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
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

// SettledAt returns the first second from this one on at which no pod was pending and the
// autoscaler was at work. It is the end of the run if there was none.
func SettledAt(h *history.History, from time.Duration) time.Duration {
	open := explain.New(h).Downtime()
	for i := range h.Waits {
		open = append(open, period.OfRow(h, history.Waits.Row(i)))
	}
	for _, p := range period.Union(open) {
		if p.From <= from && from <= p.Until {
			return min(p.Until+time.Second, h.End)
		}
	}
	return from
}

// Uneventful reports whether a run gave neither the autoscaler nor a pod autoscaler anything to do or to withstand.
func Uneventful(h *history.History) bool {
	fired := slices.ContainsFunc(h.Faults, func(f history.Fault) bool { return f.Fired > 0 })
	loaded := slices.ContainsFunc(h.Workloads, func(w history.Workload) bool { return w.Autoscaled })
	rows := len(h.Decisions) + len(h.Calls) + len(h.Removals) + len(h.Waits) + len(h.Exits)
	return rows == 0 && !fired && !loaded
}
