// Package period is arithmetic on stretches of a run's time.
package period

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// Period is the time from one instant until just before another.
type Period struct{ From, Until time.Duration }

// Of returns the period between two instants.
func Of(from, until time.Duration) Period { return Period{from, until} }

// Seconds returns a period in whole seconds, as the samples have it.
func Seconds(from, until time.Duration) Period { return Period{tick.Floor(from), tick.Floor(until)} }

// OfRow returns the seconds of the run for which a row lasted.
func OfRow(h *history.History, row history.Ref) Period {
	return Seconds(h.Since(row), min(h.Until(row), h.End))
}

// Length is zero for a period that ends before it begins.
func (p Period) Length() time.Duration { return max(0, p.Until-p.From) }

// Within returns the part of the period that is also in the other.
func (p Period) Within(o Period) Period { return Period{max(p.From, o.From), min(p.Until, o.Until)} }

// Total adds up the lengths.
func Total(all []Period) (total time.Duration) {
	for _, p := range all {
		total += p.Length()
	}
	return total
}

// Union returns the same time as periods that are in order and do not touch.
// It reuses the slice.
func Union(all []Period) []Period {
	slices.SortFunc(all, func(a, b Period) int { return cmp.Compare(a.From, b.From) })
	merged := all[:0]
	for _, p := range all {
		if n := len(merged); n > 0 && p.From <= merged[n-1].Until {
			merged[n-1].Until = max(merged[n-1].Until, p.Until)
		} else if p.Length() > 0 {
			merged = append(merged, p)
		}
	}
	return merged
}

// Outside returns all the time that the periods do not cover.
func Outside(all []Period) []Period {
	var gaps []Period
	var from time.Duration
	for _, p := range Union(all) {
		gaps, from = append(gaps, Period{from, p.From}), p.Until
	}
	return Union(append(gaps, Period{from, tick.Floor(sim.Never)}))
}

// Episodes joins periods, which are in order, that are less than gap apart. It returns
// the episodes whose periods add up to at least so long.
func Episodes(all []Period, gap, least time.Duration) (episodes [][]Period) {
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].From-all[n-1].Until < gap {
			n++
		}
		if Total(all[:n]) >= least {
			episodes = append(episodes, all[:n])
		}
		all = all[n:]
	}
	return episodes
}

// While yields each unbroken period in which the pool's state met the condition.
func While(h *history.History, pool int, holds func(history.PoolState) bool) iter.Seq[Period] {
	return func(yield func(Period) bool) {
		samples := h.Pools[pool].Samples
		for i := 0; i < len(samples); i++ {
			if !holds(samples[i].PoolState) {
				continue
			}
			p := Period{samples[i].At, h.End}
			for i++; i < len(samples); i++ {
				if !holds(samples[i].PoolState) {
					p.Until = samples[i].At
					break
				}
			}
			if !yield(p) {
				return
			}
		}
	}
}

// Spans returns the wanted spans that held at some instant of the period, its end included.
func (p Period) Spans(h *history.History, wanted func(*history.Span) bool) []history.Ref {
	var rows []history.Ref
	for i := range h.Spans {
		if s := &h.Spans[i]; s.At <= p.Until && s.Until >= p.From && wanted(s) {
			rows = append(rows, history.Spans.Row(i))
		}
	}
	return rows
}
