package scenarios

// Score is a measure of harm or cost.
type Score string

// The scores.
const (
	VMsLostToAutoscaler Score = "vmsLost.autoscaler"
	VMsLostToAzure      Score = "vmsLost.azure"
	VMsLostToOutside    Score = "vmsLost.outside"
	PodMinutesPending   Score = "podMinutesPending"
	LongestWait         Score = "longestWait"
	VMHours             Score = "vmHours"
	Cost                Score = "cost"
	MaxDrift            Score = "maxDrift"
	Restarts            Score = "restarts"
	AzureCalls          Score = "azureCalls"
)

// Expect is what a run should give.
type Expect struct {
	Violates []Invariant       `yaml:"violates" doc:"Exactly the invariants that break."`
	Scores   map[Score]float64 `yaml:"scores" doc:"Scores, compared after rounding to two decimals."`
}

// Variant is the same world with something changed.
type Variant struct {
	Name   string   `yaml:"name" doc:"What --variant and test results call it."`
	About  string   `yaml:"about" doc:"What it shows."`
	Set    []Change `yaml:"set" doc:"New values by path, such as pools.workers.min; null removes."`
	Expect *Expect  `yaml:"expect" doc:"What the variant should give. Without it, no violation is expected."`
}

// Change gives the field at a path, such as "pools.workers.min", a new value.
type Change struct {
	Path string
	// Value is YAML; "null" removes what the path names.
	Value string
}
