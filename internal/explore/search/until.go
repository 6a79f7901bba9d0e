package search

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// whileUnsettled ends a mutant's run soon after its last scale-down, unless what is going on then could
// still become a violation.
func whileUnsettled(lastScaleDown time.Duration) func(*history.History, time.Duration) time.Duration {
	const margin, step = 2 * time.Minute, 5 * time.Minute
	const busy = 100 // a run with so many rows is slow, and most likely repeats itself
	first := (lastScaleDown + margin).Truncate(time.Minute)
	return func(h *history.History, now time.Duration) time.Duration {
		switch {
		case now == 0:
			return first
		case len(h.Decisions)+len(h.Calls) > busy:
			return now
		case now < first+2*step && hasWrongSize(h, now), hasWaitingPods(h, now), isStopped(h, now):
			return now + step
		}
		return now
	}
}

func hasWrongSize(h *history.History, now time.Duration) bool {
	for pool := range h.Pools {
		if state := h.StateAt(pool, now); state.CurSize != history.NoSize && state.SizeIsWrong() {
			return true
		}
	}
	return false
}

// hasWaitingPods leaves out those for which no pool can grow.
func hasWaitingPods(h *history.History, now time.Duration) bool {
	hasRoom := func(pool int) bool { return !h.Pools[pool].IsFull(h.StateAt(pool, now)) }
	for i := range h.Workloads {
		w := &h.Workloads[i]
		if n := len(w.Demand); n > 0 && w.Demand[n-1].Pending > 0 && slices.ContainsFunc(w.Pools, hasRoom) {
			return true
		}
	}
	return false
}

func isStopped(h *history.History, now time.Duration) bool {
	return slices.ContainsFunc(h.Spans, func(s history.Span) bool { return s.StopsAutoscaler() && s.Until > now })
}
