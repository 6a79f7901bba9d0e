package plots

import (
	"fmt"
	"math"
	"slices"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// spreadScores are those whose spread is drawn. Any amount of a bad one is harm;
// the others are above zero in a healthy run too.
var spreadScores = []struct {
	title string
	bad   bool
	of    func(check.Scores) float64
}{
	{"Runs by busy VMs lost, whoever removed them", true, func(s check.Scores) float64 {
		return float64(s.VMsLost.Total())
	}},
	{"Runs by pod-minutes spent pending, rounded up", false, func(s check.Scores) float64 { return s.PodMinutesPending }},
	{"Runs by the widest gap between the believed size and Azure's capacity", false, func(s check.Scores) float64 { return float64(s.MaxDrift) }},
	{"Runs by restarts of the autoscaler", false, func(s check.Scores) float64 { return float64(s.Restarts) }},
}

// Spread draws how harm is spread over the runs of a scenario, from its own seed upwards.
func Spread(s *scenarios.Scenario, runs []Outcome) *Figure {
	share := func(title string, bad bool, has func(Outcome) bool) chart.Bar {
		bar := chart.Bar{Title: title, Bad: bad}
		for _, o := range runs {
			bar.Count += count(has(o))
		}
		return bar
	}
	broke := share("any", true, func(o Outcome) bool { return len(o.Broken) > 0 })
	lost := share("", true, func(o Outcome) bool { return o.harm() == chart.Lost })
	untested := share("none, but a fault never fired", false, func(o Outcome) bool {
		return o.harm() == chart.Untested
	})

	invariants := chart.BarGroup{Title: "Runs that broke an invariant", Bars: []chart.Bar{broke}}
	for _, name := range scenarios.Invariants() {
		invariants.Bars = append(invariants.Bars,
			share(string(name), true, func(o Outcome) bool { return o.broke(name) }))
	}
	invariants.Bars = append(invariants.Bars, untested)
	invariants.Bars = append(invariants.Bars[:1],
		slices.DeleteFunc(invariants.Bars[1:], func(b chart.Bar) bool { return b.Count == 0 })...)

	harmed := share("any", true, func(o Outcome) bool { return len(o.Harms) > 0 })
	harms := chart.BarGroup{Title: "Runs with harm", Bars: []chart.Bar{harmed}}
	for _, kind := range check.HarmKinds() {
		has := func(o Outcome) bool {
			return slices.ContainsFunc(o.Harms, func(h check.Harm) bool { return h.Kind == kind })
		}
		if bar := share(string(kind), true, has); bar.Count > 0 {
			harms.Bars = append(harms.Bars, bar)
		}
	}

	finding := fmt.Sprintf("%d of %s had harm, and %d broke an invariant",
		harmed.Count, prose.Count(len(runs), "run"), broke.Count)
	harm := chart.Harmless
	switch {
	case lost.Count > 0:
		finding, harm = fmt.Sprintf("%s; in %d the autoscaler removed busy VMs", finding, lost.Count), chart.Lost
	case broke.Count > 0:
		harm = chart.Broken
	case harmed.Count > 0:
		harm = chart.Harmed
	case untested.Count > 0:
		finding, harm = fmt.Sprintf("%s, but in %d a fault never fired", finding, untested.Count), chart.Untested
	}
	b := &chart.Bars{
		Heading: heading(s, finding, harm), Total: max(len(runs), 1), Groups: []chart.BarGroup{harms, invariants},
	}
	b.Conditions += fmt.Sprintf(", seeds %d to %d", s.Seed, s.Seed+uint64(b.Total-1))
	for _, h := range spreadScores {
		values := make([]int64, len(runs))
		for i, o := range runs {
			values[i] = int64(math.Ceil(h.of(o.Scores)))
		}
		if slices.Sort(values); len(values) > 0 && (h.bad || values[len(values)-1] > 0) {
			b.Groups = append(b.Groups, chart.BarGroup{Title: h.title, Bars: histogram(values, h.bad)})
		}
	}
	return &Figure{b.Heading, b}
}

// histogram sorts ascending values into at most about ten bins of one width.
// Zero has a bin of its own, as no harm is not a little harm.
func histogram(values []int64, bad bool) []chart.Bar {
	var bars []chart.Bar
	if zeros, _ := slices.BinarySearch(values, 1); zeros > 0 {
		bars, values = append(bars, chart.Bar{Title: "0", Count: zeros}), values[zeros:]
	}
	if len(values) == 0 {
		return bars
	}
	least, most := values[0], values[len(values)-1]
	width := int64(1)
	for i := 0; width*10 <= most-least; i++ {
		width = width * [...]int64{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20 ...
	}
	for from := (least-1)/width*width + 1; from <= most; from += width {
		n, _ := slices.BinarySearch(values, from+width)
		bar := chart.Bar{Title: fmt.Sprint(from), Count: n, Bad: bad}
		if width > 1 {
			bar.Title += fmt.Sprint("–", from+width-1)
		}
		bars, values = append(bars, bar), values[n:]
	}
	return bars
}
