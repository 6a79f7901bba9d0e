// Package check judges a run. The invariants, the harms and the scores are
// functions of a history, and know no model.
package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Verdict is what a run came to.
type Verdict struct {
	// Harms has the worst first.
	Harms []Harm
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

// Names joins the names of invariants as a sentence does.
func Names(invariants []scenarios.Invariant) string {
	names := make([]string, len(invariants))
	for i, name := range invariants {
		names[i] = string(name)
	}
	return prose.List(names, len(names))
}

// byGravity has first the invariants whose breach is likeliest to hurt.
var byGravity = []scenarios.Invariant{
	scenarios.NoUndrainedLoss, scenarios.ScaleUpNeverShrinks, scenarios.AutoscalerStaysUp, scenarios.CapacityWithinBounds,
	scenarios.ReplicasTrackLoad, scenarios.PodsGetNodes, scenarios.SizeNotBelowMin, scenarios.SizeTracksCapacity,
}

// Gravest returns the first violation of the gravest invariant that broke. One must have.
func (v Verdict) Gravest() Violation {
	// one that is not listed is last
	rank := func(v Violation) uint { return uint(slices.Index(byGravity, v.Invariant)) }
	return slices.MinFunc(v.Violations, func(a, b Violation) int { return cmp.Compare(rank(a), rank(b)) })
}
