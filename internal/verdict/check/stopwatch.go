package check

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// interval is the time from one instant until just before another.
type interval struct{ from, until time.Duration }

// seconds returns an interval in whole seconds, as the samples have it.
func seconds(from, until time.Duration) interval {
	return interval{tick.Floor(from), tick.Floor(until)}
}

func (i interval) length() time.Duration { return i.until - i.from }

func (i interval) overlap(o interval) time.Duration {
	return max(0, min(i.until, o.until)-max(i.from, o.from))
}

// union returns the same time as intervals that are in order and do not touch.
// It reuses the slice.
func union(all []interval) []interval {
	slices.SortFunc(all, func(a, b interval) int { return cmp.Compare(a.from, b.from) })
	merged := all[:0]
	for _, i := range all {
		if n := len(merged); n > 0 && i.from <= merged[n-1].until {
			merged[n-1].until = max(merged[n-1].until, i.until)
		} else if i.length() > 0 {
			merged = append(merged, i)
		}
	}
	return merged
}

// outside returns all the time that the intervals do not cover.
func outside(all []interval) []interval {
	var gaps []interval
	var from time.Duration
	for _, i := range union(all) {
		gaps, from = append(gaps, interval{from, i.from}), i.until
	}
	return union(append(gaps, interval{from, tick.Floor(sim.Never)}))
}

// stopwatch is a clock that runs only in some intervals.
type stopwatch struct {
	runs  []interval
	shows []time.Duration // at the end of each
}

func newStopwatch(runs []interval) *stopwatch {
	w := &stopwatch{runs: union(runs)}
	var total time.Duration
	for _, i := range w.runs {
		total += i.length()
		w.shows = append(w.shows, total)
	}
	return w
}

// passes returns when the watch, started with the interval, passes the limit, if
// it does before the interval ends.
func (w *stopwatch) passes(i interval, limit time.Duration) (at time.Duration, ok bool) {
	first := w.next(i.from)
	if first == len(w.runs) {
		return 0, false
	}
	goal := w.shows[first] - (w.runs[first].until - max(i.from, w.runs[first].from)) + limit
	last := sort.Search(len(w.runs), func(k int) bool { return w.shows[k] > goal })
	if last == len(w.runs) {
		return 0, false
	}
	at = w.runs[last].until - (w.shows[last] - goal)
	return at, at < i.until
}

func (w *stopwatch) runsAt(at time.Duration) bool {
	k := w.next(at)
	return k < len(w.runs) && w.runs[k].from <= at
}

// next returns the first of the runs that has not ended by the instant.
func (w *stopwatch) next(at time.Duration) int {
	return sort.Search(len(w.runs), func(k int) bool { return w.runs[k].until > at })
}
