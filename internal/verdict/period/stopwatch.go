package period

import (
	"sort"
	"time"
)

// Stopwatch is a clock that runs only in some periods.
type Stopwatch struct {
	runs  []Period
	shows []time.Duration // at the end of each
}

// NewStopwatch returns a clock that runs in these periods. It reuses the slice.
func NewStopwatch(runs []Period) *Stopwatch {
	w := &Stopwatch{runs: Union(runs)}
	var total time.Duration
	for _, p := range w.runs {
		total += p.Length()
		w.shows = append(w.shows, total)
	}
	return w
}

// Passes returns when the watch, started with the period, passes the limit, if
// it does before the period ends.
func (w *Stopwatch) Passes(p Period, limit time.Duration) (at time.Duration, ok bool) {
	first := w.next(p.From)
	if first == len(w.runs) {
		return 0, false
	}
	goal := w.shows[first] - (w.runs[first].Until - max(p.From, w.runs[first].From)) + limit
	last := sort.Search(len(w.runs), func(k int) bool { return w.shows[k] > goal })
	if last == len(w.runs) {
		return 0, false
	}
	at = w.runs[last].Until - (w.shows[last] - goal)
	return at, at < p.Until
}

// RunsWithin returns the parts of the period in which the watch runs.
func (w *Stopwatch) RunsWithin(p Period) (parts []Period) {
	for k := w.next(p.From); k < len(w.runs) && w.runs[k].From < p.Until; k++ {
		parts = append(parts, w.runs[k].Within(p))
	}
	return parts
}

// next returns the first of the runs that has not ended by the instant.
func (w *Stopwatch) next(at time.Duration) int {
	return sort.Search(len(w.runs), func(k int) bool { return w.runs[k].Until > at })
}
