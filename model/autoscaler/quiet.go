package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
)

// Most iterations of most runs find nothing to do, and ask Azure nothing. After one
// that changed nothing, the next ones would do the same until an event runs or a
// timer ends. Those are skipped; a traced run skips none.

// skipsIteration reports whether this one may be skipped, and if so counts it as run.
func (l *loop) skipsIteration() bool {
	// A shorter gap than any before lets the unneeded set grow.
	if l.now >= l.quietUntil || l.now-l.planner.lastRun < l.planner.shortestGap {
		return false
	}
	l.planner.lastRun = l.now
	return true
}

// findQuiet is called after an iteration, with the instant of the first event that
// was due when it began. It returns until when iterations may be skipped.
func (l *loop) findQuiet(nextEvent time.Duration) time.Duration {
	p := &l.planner
	cached, ok := l.provider.(cloudprovider.Cached)
	switch {
	case !ok, l.thorough, l.History.Listener != nil, l.flags.DeletionCandidateTTL != 0, l.Settings.NoInstanceCache:
		return longAgo
	case l.health.failing, l.Engine.Now() != l.now: // it failed, or waited
		return longAgo
	case len(l.pending.Cohorts) > 0, p.settledAt != l.changes:
		return longAgo
	}
	until := min(nextEvent, l.Engine.Next(), cached.CachedUntil(), p.settledUntil, p.due)
	for i := range l.groups {
		until = min(until, l.restsUntil(&l.groups[i]))
	}
	return until
}

// restsUntil returns when the first of a group's timers ends. A call of DeleteNodes
// has ended that of the instances.
func (l *loop) restsUntil(g *group) time.Duration {
	c := &g.census
	if g.request.increase > 0 || len(c.failed) > 0 || g.mismatch.found || g.target < g.Min {
		return longAgo
	}
	until := min(c.nodesUntil, c.instancesUntil)
	if g.backoff.recorded {
		until = min(until, g.backoff.lastFailure+l.flags.BackoffResetTimeout)
	}
	if end := g.cooldown.end(l.flags); l.now < end {
		until = min(until, end)
	}
	return until
}
