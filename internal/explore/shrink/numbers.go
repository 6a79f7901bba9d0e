package shrink

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

// roundTimes are the times that read best, in ascending order.
var roundTimes = []time.Duration{
	time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute,
	5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 20 * time.Minute, 30 * time.Minute, time.Hour,
}

// roundingUnits are what any other time is rounded to, coarsest first.
var roundingUnits = []time.Duration{
	time.Hour, 5 * time.Minute, time.Minute, 10 * time.Second, 5 * time.Second, time.Second, time.Second / 10,
}

// simplerTimes lists the times to try in place of t, best first: a lower round time,
// or else a neighbour with fewer digits.
func simplerTimes(t time.Duration) []time.Duration {
	below, round := slices.BinarySearch(roundTimes, t)
	times := slices.Clone(roundTimes[:below])
	if round || t == 0 {
		return times
	}
	for _, unit := range roundingUnits {
		down := t.Truncate(unit)
		if down == t {
			break
		}
		for _, near := range []time.Duration{down, down + unit} {
			if down > 0 && !slices.Contains(times, near) {
				times = append(times, near)
			}
		}
	}
	return times
}

// simplerCounts lists the counts to try in place of n, best first.
func simplerCounts(n int) []int {
	counts := []int{1, 2, 3, 4, 5, 10, 20, 50, 100, n / 2, n / 10 * 10, n - 1}
	counts = slices.DeleteFunc(counts, func(c int) bool { return c < 1 || c >= n })
	slices.Sort(counts)
	return slices.Compact(counts)
}

// lower gives a number the first of its simpler values that the scenario can bear.
func lower[T any](k *shrinker, now T, simpler func(T) []T, set func(*scenarios.Scenario, T)) bool {
	return slices.ContainsFunc(simpler(now), func(v T) bool {
		return k.try(func(s *scenarios.Scenario) { set(s, v) })
	})
}

// shortenRun cuts the run, with what is then left beyond its end.
func (k *shrinker) shortenRun() {
	cut := func(s *scenarios.Scenario, end time.Duration) {
		s.Duration = end
		s.Events = slices.DeleteFunc(s.Events, func(e scenarios.Event) bool { return e.At > end })
		s.Faults = slices.DeleteFunc(s.Faults, func(f scenarios.Fault) bool { return f.From > end })
	}
	shorter := func(t time.Duration) []time.Duration {
		times := append(simplerTimes(t), (t / 2).Truncate(time.Hour))
		return slices.DeleteFunc(times, func(u time.Duration) bool { return u < time.Minute })
	}
	for lower(k, k.best.Duration, shorter, cut) {
	}
}

// lowerNumbers makes each number small and round.
func (k *shrinker) lowerNumbers() {
	for i, f := range k.fields(k.best) {
		if !f.isDefault() {
			f.lower(k, func(s *scenarios.Scenario) field { return k.fields(s)[i] })
		}
	}
}

// simplerRanges prefers one time to a range.
func simplerRanges(r scenarios.Range) []scenarios.Range {
	times := simplerTimes(r.Max)
	if r.Min != r.Max {
		times = append(times, r.Min, r.Max)
	}
	ranges := make([]scenarios.Range, len(times))
	for i, t := range times {
		ranges[i] = scenarios.Exactly(t)
	}
	return ranges
}

// shiftTimes closes the gaps: it moves a moment earlier, with all that comes after it.
// It goes by whole minutes, which keeps the phase of the default caches.
func (k *shrinker) shiftTimes() {
	for i := 0; i < len(moments(k.best)); i++ {
		times := moments(k.best)
		gap := times[i]
		if i > 0 {
			gap -= times[i-1]
		}
		for by := gap.Truncate(time.Minute); by > 0; by = (by / 2).Truncate(time.Minute) {
			if k.try(func(s *scenarios.Scenario) { shift(s, times[i], by) }) {
				break
			}
		}
	}
}

func moments(s *scenarios.Scenario) []time.Duration {
	var times []time.Duration
	for _, t := range momentFields(s) {
		times = append(times, *t)
	}
	slices.Sort(times)
	return slices.Compact(times)
}

func momentFields(s *scenarios.Scenario) []*time.Duration {
	var times []*time.Duration
	for i := range s.Events {
		times = append(times, &s.Events[i].At)
	}
	for _, w := range s.Workloads {
		for i := range w.Load {
			times = append(times, &w.Load[i].At)
		}
	}
	for i := range s.Faults {
		times = append(times, &s.Faults[i].From, &s.Faults[i].Until)
	}
	return times
}

// shift makes all that happens at or after from happen earlier.
func shift(s *scenarios.Scenario, from, by time.Duration) {
	for _, t := range momentFields(s) {
		if *t >= from {
			*t -= by
		}
	}
}

// shiftCounts lowers counts together, as it is mostly their differences that matter:
// all of those that are at or above some level, by the same amount.
func (k *shrinker) shiftCounts() {
	if k.clusterIsGiven() {
		return
	}
	for _, level := range slices.Backward(levels(k.best)) {
		for by := level; by > 0; by = min(by/2, level) {
			for by <= level && k.try(func(s *scenarios.Scenario) { lowerFrom(s, level, by) }) {
				level -= by
			}
		}
	}
}

func lowerFrom(s *scenarios.Scenario, level, by int) {
	for _, n := range countFields(s) {
		if *n >= level {
			*n -= by
		}
	}
}

func levels(s *scenarios.Scenario) []int {
	var counts []int
	for _, n := range countFields(s) {
		counts = append(counts, *n)
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

func countFields(s *scenarios.Scenario) []*int {
	var counts []*int
	for i := range s.Pools {
		counts = append(counts, &s.Pools[i].Min, &s.Pools[i].Max, &s.Pools[i].VMs, &s.Pools[i].FailedVMs)
	}
	for i := range s.Workloads {
		counts = append(counts, &s.Workloads[i].Replicas)
	}
	for i := range s.Events {
		counts = append(counts, &s.Events[i].Replicas, &s.Events[i].Capacity)
	}
	return counts
}
