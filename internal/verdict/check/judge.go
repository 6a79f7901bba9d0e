package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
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
	gather(c *explain.Chain, h *history.History, v Violation)
	cause(h *history.History, v Violation) explain.Cause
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

// Judge gives the verdict on a finished run.
func Judge(s *scenarios.Scenario, h *history.History) Verdict {
	verdict := JudgeInvariants(s, h)
	for _, harm := range markUnseen(s, harms(h)) {
		harm.Template = harm.reason.Template()
		harm.reason = explain.Reason{} // a verdict may outlive its history
		verdict.Harms = append(verdict.Harms, harm)
	}
	return verdict
}

// JudgeInvariants is [Judge] without the harms, for a search: it builds no text.
func JudgeInvariants(s *scenarios.Scenario, h *history.History) Verdict {
	verdict := Verdict{Violations: violations(s, h), Scores: score(h)}
	for i := range h.Faults {
		if h.Faults[i].Fired == 0 {
			verdict.UnfiredFaults = append(verdict.UnfiredFaults, h.Faults[i].Name)
		}
	}
	return verdict
}

// violations holds a finished run against the invariants that the scenario has on.
func violations(s *scenarios.Scenario, h *history.History) []Violation {
	j := judge{h: h}
	for _, inv := range invariants {
		if s.Judges(inv.name) {
			j.name, j.bound = inv.name, s.Invariants[inv.name].Within
			clear(j.slots)
			inv.find(&j)
		}
	}
	slices.SortStableFunc(j.found, func(a, b Violation) int { return cmp.Compare(a.At, b.At) })
	return j.found
}

// Message says in a sentence what a violation was. It does not name the pool.
func Message(h *history.History, v Violation) string {
	message, _ := ruleOf(v).words(h, v)
	return message
}

// Cause names the kind of cause behind a violation. Where several had a part, it is the one
// with the largest, which is the likeliest to be left when the scenario has been shrunk.
func Cause(h *history.History, v Violation) explain.Cause { return ruleOf(v).cause(h, v) }

// Extent is [Message] with the time, or for a pool that fell below its min, how far and for how long.
func Extent(h *history.History, v Violation) string {
	if v.Invariant == scenarios.CapacityWithinBounds && !aboveMax(h, h.Call(v.Row)) {
		pool, least := &h.Pools[v.Pool], h.BoundsFor(h.Entry(v.Row)).Min
		below := period.While(h, v.Pool, func(s history.PoolState) bool {
			return int(s.Active()) < pool.BoundsIn(s).Min
		})
		if lasted := period.Total(slices.Collect(below)); lasted > 0 {
			return fmt.Sprintf("pool %q was below its min of %d for %s, with as few as %s",
				pool.Name, least, prose.Clock(lasted), prose.Count(least-Shortfall(h, v.Pool), "VM"))
		}
	}
	return fmt.Sprintf("at %s %s", prose.Clock(v.At), Message(h, v))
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
	row := table.Row(i)
	e := j.h.Entry(row)
	j.report(Violation{Pool: e.Pool, At: e.At, Row: row})
}

// spansOf returns the time in which a span of one of the kinds held for the pool.
func (j *judge) spansOf(pool int, kinds ...history.SpanKind) []period.Period {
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
	var held []period.Period
	for _, rows := range [][]int32{j.spans[0], j.spans[pool+1]} {
		for _, i := range rows {
			if s := &j.h.Spans[i]; slices.Contains(kinds, s.Kind) {
				held = append(held, period.Seconds(s.At, s.Until))
			}
		}
	}
	return held
}
