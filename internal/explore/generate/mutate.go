package generate

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

// The most that a scenario has, drawn or mutated.
const (
	maxFaults = 4
	maxEvents = 7
)

// maxMutations is the most that make one mutant. Several at once cross the gaps between signatures.
const maxMutations = 8

// mutator changes a copy of a played scenario. A run repeats, so up to the first change
// the copy does just what its parent did, and comes to the same moment.
type mutator struct {
	drawer
	space  *Space
	parent *Played
	aim    Moment
}

// A mutation reports whether it applied to the scenario.
type mutation struct {
	weight int
	apply  func(*mutator) bool
}

var mutations = []mutation{
	{3, (*mutator).addWriteFault},
	{2, (*mutator).addFault},
	{5, (*mutator).addEvent},
	{4, (*mutator).raceWrite},
	{3, (*mutator).raiseDemand},
	{6, (*mutator).lowerDemand},
	{4, (*mutator).moveBound},
	{1, (*mutator).addOrRemoveVMs},
	{6, (*mutator).changeFailedVMs},
	{1, (*mutator).makeSpot},
	{2, (*mutator).moveEvent},
	{2, (*mutator).redrawFault},
	{1, (*mutator).dropOne},
	{1, (*mutator).changeTimes},
	{3, (*mutator).changeWorld},
}

// harmless are the mutations by which nothing more goes wrong.
var harmless = []mutation{
	{3, (*mutator).raiseDemand},
	{6, (*mutator).lowerDemand},
	{4, (*mutator).moveBound},
	{2, (*mutator).addOrRemoveVMs},
	{3, (*mutator).moveEvent},
	{2, (*mutator).dropOne},
	{2, (*mutator).redrawFault},
	{1, (*mutator).changeTimes},
}

// harmful are the mutations that add one fault or event.
var harmful = []mutation{
	{4, (*mutator).addWriteFault},
	{3, (*mutator).addFault},
	{4, (*mutator).addEvent},
	{2, (*mutator).raceWrite},
}

// prolonging are the mutations by which pods may wait longer, or for another reason.
var prolonging = []mutation{
	{3, (*mutator).addWriteFault},
	{4, (*mutator).addFault},
	{3, (*mutator).addEvent},
	{4, (*mutator).raiseDemand},
	{3, (*mutator).lengthenFault},
	{2, (*mutator).redrawFault},
	{2, (*mutator).dropOne},
	{1, (*mutator).addOrRemoveVMs},
	{1, (*mutator).changeFailedVMs},
	{2, (*mutator).emptyPool},
	{2, (*mutator).makeSpot},
	{2, (*mutator).changeWorld},
}

// Harm is how much more may go wrong in a mutant than in its parent. Unless it is limited,
// faults pile up from one to the next, and no finding is seen with as little as it needs.
type Harm uint8

// The degrees of Harm.
const (
	AnyHarm Harm = iota
	NoHarm
	OneHarm
	// LastingHarm is like AnyHarm, but aims at long waits and not at single writes.
	LastingHarm
)

// Mutate returns a scenario of the space that differs from the parent in a few things,
// most of them aimed at the moment. It may share memory with the parent.
func (sp *Space) Mutate(src Source, parent *Played, aim Moment, harm Harm) *scenarios.Scenario {
	s := *parent.Scenario
	s.Pools, s.Events, s.Faults = slices.Clone(s.Pools), slices.Clone(s.Events), nil
	for i, f := range parent.Scenario.Faults {
		if parent.fired[i] { // the others changed nothing, and would only take up room
			s.Faults = append(s.Faults, f)
		}
	}
	m := mutator{drawer{Source: src, s: &s, kinds: sp.kinds.possibleIn(&s)}, sp, parent, aim}
	if m.aim.At >= busyPhase { // too late to change, so aim at what led to it
		m.aim.At = m.moment()
	} else if percent(src, 50) {
		m.dropLater()
	}
	switch harm {
	case NoHarm:
		m.applySome(harmless, between(src, 1, 4))
	case OneHarm:
		m.applySome(harmless, between(src, 0, 2))
		m.applySome(harmful, 1)
	case LastingHarm:
		m.applySome(prolonging, between(src, 1, 4))
	case AnyHarm:
		// A run in which that write did not go wrong has most to gain if it does.
		w, _ := m.write()
		spoilt := slices.ContainsFunc(s.Faults, func(f scenarios.Fault) bool { return f.API == w.api })
		n := between(src, 1, maxMutations)
		if !spoilt && percent(src, 90) && m.addWriteFault() {
			n--
		}
		m.applySome(mutations, n)
	}
	if percent(src, 30) { // or a lineage would grow ever heavier
		m.dropOtherPools()
	}
	s.Faults, s.Events = nilIfEmpty(s.Faults), nilIfEmpty(s.Events)
	sp.pin(&s)
	sp.finish(&s)
	return &s
}

// nilIfEmpty keeps a scenario equal to what its file reads as.
func nilIfEmpty[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}

func (m *mutator) applySome(choices []mutation, n int) {
	const tries = 20 // a narrow space allows few mutations
	for try := 0; n > 0 && try < tries; try++ {
		if weighted(m, choices, func(x mutation) int { return x.weight }).apply(m) {
			n--
		}
	}
}

// LastScaleDown returns about when the last that a scenario's faults and events can set off has begun.
func (sp *Space) LastScaleDown(s *scenarios.Scenario) time.Duration {
	var last time.Duration
	for i := range s.Events {
		last = max(last, s.Events[i].At)
	}
	for i := range s.Faults {
		last = max(last, s.Faults[i].From)
	}
	return last + sp.unneededTime
}
