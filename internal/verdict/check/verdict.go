// Package check judges a run and explains it. The invariants, the scores and the
// chain of causes are functions of a history, and know no model.
package check

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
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
	// Since and Within are for an invariant that allows some time: when the
	// trouble began, and how long it was allowed to last.
	Since, Within time.Duration
	// Workload is set for replicas-track-load, which has neither a pool nor a row.
	Workload int
}

// Broken returns the invariants that broke, each once, in their usual order.
func (v Verdict) Broken() []scenarios.Invariant {
	broken := []scenarios.Invariant{}
	for _, inv := range invariants {
		if slices.ContainsFunc(v.Violations, func(v Violation) bool { return v.Invariant == inv.name }) {
			broken = append(broken, inv.name)
		}
	}
	return broken
}
