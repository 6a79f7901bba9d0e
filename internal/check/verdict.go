// Package check judges a run and explains it. The invariants, the scores and the
// chain of causes are functions of a history, and know no model.
package check

import (
	"time"

	"github.com/azscalesim/azscalesim/internal/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Verdict is what a run came to.
type Verdict struct {
	// Violations has the first of each invariant in each pool, in order of time.
	Violations []Violation
	Scores     Scores
	// UnfiredFaults names the faults that no call met.
	UnfiredFaults []string
}

// Violation is the first time that an invariant broke in a pool. Its words are
// built on demand, by [Message] and [Label].
type Violation struct {
	Invariant scenarios.Invariant
	// Pool is history.NoPool if it concerns no single pool.
	Pool int
	At   time.Duration
	// Count is how often the invariant broke there, this time included.
	Count int
	// Row is the row of the history that shows it, if one does.
	Row history.Ref
}

// Scores measure harm and cost, whoever caused them.
type Scores struct {
	VMsLost VMsLost `json:"vmsLost"`
	// PodMinutesPending and VMHours are rounded to two decimals.
	PodMinutesPending float64 `json:"podMinutesPending"`
	VMHours           float64 `json:"vmHours"`
	// MaxDrift is the widest gap between a believed size and Azure's capacity.
	MaxDrift int `json:"maxDrift"`
	Restarts int `json:"restarts"`
	// AzureCalls counts the autoscaler's reads, writes and polls.
	AzureCalls int `json:"azureCalls"`
}

// VMsLost counts the VMs that were removed while they ran pods, by who did it.
type VMsLost struct {
	Autoscaler int `json:"autoscaler"`
	Azure      int `json:"azure"`
	Outside    int `json:"outside"`
}

// Step is one link of a chain of causes.
type Step struct {
	// At and Until are the same unless the step lasts, or folds repeats.
	At, Until time.Duration
	// Pool is history.NoPool if it concerns no single pool.
	Pool int
	// Text holds users' names as they are: escape it for where it goes.
	Text string
}
