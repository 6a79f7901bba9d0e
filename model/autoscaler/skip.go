package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

// skipper is the part of the incremental snapshot's work that spans whole iterations. Most
// find nothing to do and ask Azure nothing. After one of those, the next would do the same
// until an event runs or a deadline passes, and are skipped. With a plain snapshot none is.
type skipper struct {
	autoscaler *staticAutoscaler
	// Both are nil if no iteration may ever be skipped.
	snapshot *snapshot.Incremental
	provider cloudprovider.Cached
	// until is the first instant at which an iteration has to run.
	until time.Duration

	// As the last iteration that ran began: the first event that was due, and the rows that had been written.
	nextEvent time.Duration
	rows      rows
}

// rows counts those of the history by which an iteration shows that the next can differ.
type rows struct{ decisions, sizes, vmLists, badReads int }

func rowsOf(h *history.History) rows {
	return rows{len(h.Decisions), len(h.Sizes), h.Reads.ListVMs, len(h.BadReads)}
}

func newSkipper(a *staticAutoscaler) skipper {
	s := skipper{autoscaler: a, until: snapshot.LongAgo}
	incremental, isIncremental := a.Snapshot.(*snapshot.Incremental)
	cached, isCached := a.provider.(cloudprovider.Cached)
	// Each iteration then logs, may write soft taints, or lists the instances.
	alwaysActs := a.History.Listener != nil || a.Flags.DeletionCandidateTTL != 0 || a.Settings.NoInstanceCache
	if isIncremental && isCached && !alwaysActs {
		s.snapshot, s.provider = incremental, cached
	}
	return s
}

// skipIdleIterations is called when an iteration is due. If that one may be skipped it
// counts as run, and so do the idle ones after it, for which the clock moves on.
func (l *loop) skipIdleIterations() bool {
	planner, left := l.autoscaler.planner, l.skipper.until-l.Engine.Now()
	if left <= 0 || !planner.RepeatUpdate() {
		return false
	}
	if l.waitWholePeriods(left) {
		planner.RepeatUpdate()
	}
	l.iterationEnded(true)
	return true
}

// begin and end enclose each iteration that runs.
func (s *skipper) begin() {
	s.nextEvent, s.rows = s.autoscaler.Engine.Next(), rowsOf(s.autoscaler.History)
}

func (s *skipper) end(outcome autoscaling.Outcome) {
	s.until = snapshot.LongAgo
	if s.snapshot != nil && outcome == autoscaling.Continue && s.wasIdle() {
		// While a group scales up, each iteration asks for its instances.
		cached := s.provider.CachedUntil(s.autoscaler.clusterState.HasScaleUpRequests())
		s.until = min(s.nextEvent, s.autoscaler.Engine.Next(), cached, s.snapshot.SettledUntil())
	}
}

// wasIdle reports whether an iteration that went all the way through did nothing, and
// left nothing that the next one has to follow up.
func (s *skipper) wasIdle() bool {
	a := s.autoscaler
	if a.clusterState.HasCreationErrors() {
		return false
	}
	// If it waited, or listed VMs for a scale-up, its first steps may not have seen what its last ones read.
	if a.Engine.Now() != a.Clock.Now() || a.clusterState.HasScaleUpRequests() {
		return rowsOf(a.History) == s.rows
	}
	return len(a.History.Decisions) == s.rows.decisions
}
