package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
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

	// As the last iteration that ran began: the first event that was due, and the number of decisions.
	nextEvent time.Duration
	decisions int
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
	s.nextEvent, s.decisions = s.autoscaler.Engine.Next(), len(s.autoscaler.History.Decisions)
}

func (s *skipper) end(outcome autoscaling.Outcome) {
	s.until = snapshot.LongAgo
	if s.snapshot != nil && outcome == autoscaling.Continue && s.wasIdle() {
		s.until = min(s.nextEvent, s.autoscaler.Engine.Next(), s.provider.CachedUntil(), s.snapshot.SettledUntil())
	}
}

// wasIdle reports whether an iteration that went all the way through did nothing, and
// left nothing that the next one has to follow up.
func (s *skipper) wasIdle() bool {
	a := s.autoscaler
	waited, decided := a.Engine.Now() != a.Clock.Now(), len(a.History.Decisions) != s.decisions
	followsUp := a.clusterState.HasScaleUpRequests() || a.clusterState.HasCreationErrors()
	return !waited && !decided && !followsUp
}
