package clusterstate

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchBackoffDoubles   = history.NewBranch("backoff: it doubles")
	branchBackoffForgotten = history.NewBranch("backoff: it is forgotten")
)

// backoff follows upstream's utils/backoff.exponentialBackoff.
type backoff struct {
	// recorded says that the group has a record of failures. Without one the rest is zero.
	recorded            bool
	lastFailure, length time.Duration
	row                 history.Ref
}

func (b *backoff) until() time.Duration { return b.lastFailure + b.length }

// IsBackedOff reports whether the group is barred from scaling up at that instant.
func (r *Registry) IsBackedOff(pool int, at time.Duration) bool {
	b := &r.states[pool].backoff
	return b.recorded && r.Clock.BeforeAt(at, b.until())
}

// Backoff bars the group from scaling up, counting from the given instant.
func (r *Registry) Backoff(pool int, from time.Duration, reason history.BackoffReason, cause history.Ref) {
	g, now := &r.states[pool], r.Engine.Now()
	length := g.backoff.length
	switch {
	case !g.backoff.recorded:
		length = r.Flags.InitialBackoff
	case g.backoff.until() < from:
		r.History.Reach(branchBackoffDoubles)
		length = min(2*length, r.Flags.MaxBackoff)
	}
	r.removeBackoff(g)
	r.History.Tell(history.Remark{Topic: history.BackingOff, Pool: pool, For: from + length - now})
	row := history.Backoff{Entry: history.Because(pool, cause), Reason: reason, Until: max(from+length, now)}
	g.backoff = backoff{recorded: true, lastFailure: from, length: length, row: r.History.AddBackoff(row)}
}

func (r *Registry) removeStaleBackoff(g *groupState) {
	if g.backoff.recorded && r.Clock.After(g.backoff.lastFailure+r.Flags.BackoffResetTimeout) {
		r.History.Reach(branchBackoffForgotten)
		r.removeBackoff(g)
	}
}

// removeBackoff erases the group's record of failures.
func (r *Registry) removeBackoff(g *groupState) {
	if g.backoff.recorded {
		row := &r.History.Backoffs[g.backoff.row.Index]
		row.Until = min(row.Until, r.Engine.Now())
	}
	g.backoff = backoff{}
}

// CloseRecords ends the backoffs in the history, as the process exits.
func (r *Registry) CloseRecords() {
	for i := range r.states {
		r.removeBackoff(&r.states[i])
	}
}
