package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// rule is all that is known about one invariant.
type rule interface {
	// find reports each time that the invariant broke. It builds no text.
	find(j *judge)
	// words says what happened, in a sentence and in a few words.
	words(h *history.History, v Violation) (message, label string)
	// gather adds the rows from which the chain of causes starts.
	gather(c *chain, v Violation)
	cause(h *history.History, v Violation) string
}

type invariant struct {
	name scenarios.Invariant
	rule
}

var invariants = []invariant{
	{scenarios.SizeNotBelowMin, sizeNotBelowMin{}},
	{scenarios.SizeTracksCapacity, sizeTracksCapacity{}},
	{scenarios.ScaleUpNeverShrinks, scaleUpNeverShrinks{}},
	{scenarios.CapacityWithinBounds, capacityWithinBounds{}},
	{scenarios.NoUndrainedLoss, noUndrainedLoss{}},
	{scenarios.PodsGetNodes, podsGetNodes{}},
	{scenarios.AutoscalerStaysUp, autoscalerStaysUp{}},
	{scenarios.ReplicasTrackLoad, replicasTrackLoad{}},
}

func ruleOf(v Violation) rule {
	return invariants[slices.IndexFunc(invariants, func(inv invariant) bool { return inv.name == v.Invariant })].rule
}

// Judge holds a finished run against the invariants that the scenario has on.
func Judge(s *scenarios.Scenario, h *history.History) Verdict {
	j := judge{h: h}
	for _, inv := range invariants {
		if s.Judges(inv.name) {
			j.name, j.bound = inv.name, s.Invariants[inv.name].Within
			clear(j.slots)
			inv.find(&j)
		}
	}
	slices.SortStableFunc(j.found, func(a, b Violation) int { return cmp.Compare(a.At, b.At) })

	verdict := Verdict{Violations: j.found, Scores: score(h)}
	for i := range h.Faults {
		if h.Faults[i].Fired == 0 {
			verdict.UnfiredFaults = append(verdict.UnfiredFaults, h.Faults[i].Name)
		}
	}
	return verdict
}

// Message says in a sentence what a violation was. It does not name the pool.
func Message(h *history.History, v Violation) string {
	message, _ := ruleOf(v).words(h, v)
	return message
}

// Label says it in few enough words for a plot.
func Label(h *history.History, v Violation) string {
	_, label := ruleOf(v).words(h, v)
	return label
}

// judge collects the violations of one run.
type judge struct {
	h     *history.History
	found []Violation
	spans [][]int32 // for NoPool and then each pool, its rows of h.Spans; built at first use

	// These are about the invariant being judged.
	name  scenarios.Invariant
	bound time.Duration
	slots []int // for NoPool and then each pool, 1 + the place of its violation in found
}

// within returns the time that the scenario allows, or else the default.
func (j *judge) within(byDefault time.Duration) time.Duration { return cmp.Or(j.bound, byDefault) }

// report keeps the earliest violation in each pool, and counts them all.
func (j *judge) report(v Violation) {
	if j.slots == nil {
		j.slots, j.found = make([]int, len(j.h.Pools)+1), make([]Violation, 0, 4)
	}
	v.Invariant, v.Count = j.name, 1
	slot := &j.slots[v.Pool+1]
	if *slot == 0 {
		j.found = append(j.found, v)
		*slot = len(j.found)
		return
	}
	first := &j.found[*slot-1]
	first.Count++
	if v.At < first.At {
		v.Count = first.Count
		*first = v
	}
}

func (j *judge) reportRow(table history.Table, i int) {
	row := ref(table, i)
	e := j.h.Entry(row)
	j.report(Violation{Pool: e.Pool, At: e.At, Row: row})
}

// spansOf returns the time in which a span of one of the kinds held for the pool.
func (j *judge) spansOf(pool int, kinds ...history.SpanKind) []interval {
	if len(j.h.Spans) == 0 {
		return nil
	}
	if j.spans == nil {
		j.spans = make([][]int32, len(j.h.Pools)+1)
		for i := range j.h.Spans {
			if s := &j.h.Spans[i]; s.Kind <= history.Down { // no later kind stops a clock
				j.spans[s.Pool+1] = append(j.spans[s.Pool+1], int32(i))
			}
		}
	}
	var held []interval
	for _, rows := range [][]int32{j.spans[0], j.spans[pool+1]} {
		for _, i := range rows {
			if s := &j.h.Spans[i]; slices.Contains(kinds, s.Kind) {
				held = append(held, seconds(s.At, s.Until))
			}
		}
	}
	return held
}

func ref(table history.Table, i int) history.Ref { return history.Ref{Table: table, Index: int32(i)} }
