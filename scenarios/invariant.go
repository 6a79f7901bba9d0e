package scenarios

import "time"

// Invariant is a promise that the autoscaler should keep.
type Invariant string

// The invariants.
const (
	SizeNotBelowMin      Invariant = "size-not-below-min"
	SizeTracksCapacity   Invariant = "size-tracks-capacity"
	ScaleUpNeverShrinks  Invariant = "scale-up-never-shrinks"
	CapacityWithinBounds Invariant = "capacity-within-bounds"
	NoUndrainedLoss      Invariant = "no-undrained-loss"
	PodsGetNodes         Invariant = "pods-get-nodes"
	AutoscalerStaysUp    Invariant = "autoscaler-stays-up"
	ReplicasTrackLoad    Invariant = "replicas-track-load"
)

type invariantTraits struct {
	name      Invariant
	byDefault bool
	timed     bool // it allows some time, which a Bound can change
}

// invariants is in the order in which they are reported. A new one goes last, and
// is not byDefault: a file of version 1 keeps its verdict until it asks for more.
var invariants = []invariantTraits{
	{name: SizeNotBelowMin, byDefault: true},
	{name: SizeTracksCapacity, byDefault: true, timed: true},
	{name: ScaleUpNeverShrinks, byDefault: true},
	{name: CapacityWithinBounds, byDefault: true},
	{name: NoUndrainedLoss, byDefault: true},
	{name: PodsGetNodes, byDefault: true, timed: true},
	{name: AutoscalerStaysUp, byDefault: true},
	{name: ReplicasTrackLoad, byDefault: true, timed: true},
}

// Invariants returns every invariant, in the order in which they are reported.
func Invariants() []Invariant {
	names := make([]Invariant, len(invariants))
	for i := range invariants {
		names[i] = invariants[i].name
	}
	return names
}

// Judges reports whether a run is held against the invariant. Those of version 1 are
// on unless turned off. Any that is added later is off until s.Invariants names it.
func (s *Scenario) Judges(name Invariant) bool {
	if bound, named := s.Invariants[name]; named {
		return !bound.Off
	}
	return traitsOf(name).byDefault
}

func traitsOf(name Invariant) invariantTraits {
	for _, traits := range invariants {
		if traits.name == name {
			return traits
		}
	}
	return invariantTraits{}
}

// Bound changes how one invariant is judged.
type Bound struct {
	Off    bool          `yaml:"off" doc:"The invariant is not judged."`
	Within time.Duration `yaml:"within" doc:"The time allowed. Without it (0 in Go), the invariant's default."`
}
