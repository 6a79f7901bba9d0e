// Package stress makes the worlds that lie near a scenario: other timings, other ways to
// meet its faults, and ordinary swings of demand. They show what one scenario hides.
package stress

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Stress turns a scenario into a nearby one. It leaves the autoscaler's settings alone, so
// that the same stress can be put on a cluster before and after a change.
type Stress struct {
	Kind Kind
	// When describes it in a clause that starts with "with" or "when".
	When string
	// Narrow says that it hits a window of a few seconds.
	Narrow bool
	apply  func(*scenarios.Scenario)
	// aimed asks for more pods at the moment when the believed size is lowest.
	aimed *load
	// load is the demand that it puts in place of the scenario's, if any.
	load *load
}

// Kind is how a stress departs from its scenario.
type Kind uint8

// The kinds.
const (
	// Timing is the same events and faults, at nearby times.
	Timing Kind = iota
	// Trigger is the same faults, met by other causes of scaling.
	Trigger
	// Swing is ordinary demand, with no fault.
	Swing
	// Hazard is a fault that the scenario need not have, and that is known to cost VMs.
	Hazard
)

// For returns the stresses for a scenario, in which the trouble lies in the pool.
func For(s *scenarios.Scenario, pool int) []Stress {
	l := newLoad(s, pool)
	return slices.Concat(l.triggers(s), l.swings(), timings(s), l.hazards())
}

// AsGiven is the stress that changes nothing.
func AsGiven() Stress {
	return Stress{Kind: Timing, When: "with the scenario's own events and faults", apply: func(*scenarios.Scenario) {}}
}

// On returns the stressed scenario, which may not be valid.
func (x Stress) On(s *scenarios.Scenario) *scenarios.Scenario {
	stressed := s.Clone()
	x.apply(stressed)
	return stressed
}

// AsLongAs makes the run last as long as it would with the other scenario's settings, if those delay
// a scale-down by more. A harm that has no end is then the same size on both.
func (x Stress) AsLongAs(other *scenarios.Scenario) Stress {
	if x.load == nil || other == nil {
		return x
	}
	apply, more := x.apply, LongestLag(other)
	x.apply = func(s *scenarios.Scenario) {
		own := LongestLag(s)
		apply(s)
		s.Duration += max(more, own, 0) - max(x.load.lag, 0)
	}
	return x
}

// Aim returns further stresses if, in the history of this one, the believed size fell short of
// the VMs: the same, with more pods just when it was lowest. A sweep of timings would rarely hit that moment.
func (x Stress) Aim(h *history.History) []Stress {
	if x.aimed == nil {
		return nil
	}
	var lowest history.Sample
	deepest := int32(0)
	for _, sample := range h.Pools[x.aimed.pool].Samples {
		short := sample.Staying() - sample.CurSize
		if sample.CurSize != history.NoSize && short > deepest && sample.At < h.End-settleTime {
			lowest, deepest = sample, short
		}
	}
	if deepest == 0 {
		return nil
	}
	rise := func(lead time.Duration, nodes int) Stress {
		at := max(lowest.At-lead, time.Second)
		when := x.When + ", and demand rises at " + prose.Clock(at)
		return Stress{Kind: x.Kind, When: when, apply: func(s *scenarios.Scenario) {
			x.apply(s)
			x.aimed.scale(s, at, nodes)
		}}
	}
	// The pods are old enough for a scale-up before a read mends the size.
	wide := rise(17*time.Second, x.aimed.size+growth)
	// For a drift that is brief and shallow: one pod more than the nodes hold, which wakes the loop.
	narrow := rise(2*time.Second, int(lowest.ReadyNodes-lowest.TaintedNodes)+1)
	narrow.Narrow = true
	return []Stress{wide, narrow}
}

// settleTime is what a stress leaves after its last event for the effects to show.
const settleTime = 15 * time.Minute
