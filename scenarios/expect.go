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

// Bound changes how one invariant is judged.
type Bound struct {
	Off bool `yaml:"off"`
	// Within is the time allowed; 0 selects the invariant's default.
	Within time.Duration `yaml:"within"`
}

// Score is a measure of harm or cost.
type Score string

// The scores.
const (
	VMsLostToAutoscaler Score = "vmsLost.autoscaler"
	VMsLostToAzure      Score = "vmsLost.azure"
	VMsLostToOutside    Score = "vmsLost.outside"
	PodMinutesPending   Score = "podMinutesPending"
	VMHours             Score = "vmHours"
	MaxDrift            Score = "maxDrift"
	Restarts            Score = "restarts"
	AzureCalls          Score = "azureCalls"
)

// Expect is what a run should give.
type Expect struct {
	// Violates lists exactly the invariants that break.
	Violates []Invariant `yaml:"violates"`
	// Scores are compared after rounding to two decimals.
	Scores map[Score]float64 `yaml:"scores"`
}

// Variant is the same world with something changed.
type Variant struct {
	Name   string   `yaml:"name"`
	About  string   `yaml:"about"`
	Set    []Change `yaml:"set"`
	Expect *Expect  `yaml:"expect"`
}

// Change gives the field at a path, such as "pools.workers.min", a new value.
type Change struct {
	Path string
	// Value is YAML; "null" removes what the path names.
	Value string
}
