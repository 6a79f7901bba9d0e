package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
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

// skips reports whether the iteration that is due may be skipped, and if so counts it as run.
func (s *skipper) skips() bool {
	return s.autoscaler.Clock.Now() < s.until && s.autoscaler.planner.RepeatUpdate()
}

// begin and end enclose each iteration that runs.
func (s *skipper) begin() {
	s.nextEvent, s.decisions = s.autoscaler.Engine.Next(), len(s.autoscaler.History.Decisions)
}

func (s *skipper) end(succeeded bool) {
	s.until = snapshot.LongAgo
	if s.snapshot != nil && succeeded && s.wasIdle() {
		s.until = min(s.nextEvent, s.autoscaler.Engine.Next(), s.provider.CachedUntil(), s.snapshot.SettledUntil())
	}
}

// wasIdle reports whether the iteration went all the way through without doing anything,
// and left nothing that the next one has to follow up.
func (s *skipper) wasIdle() bool {
	a := s.autoscaler
	waited, decided := a.Engine.Now() != a.Clock.Now(), len(a.History.Decisions) != s.decisions
	endedEarly := a.planner.LastUpdate() != a.Clock.Now()
	followsUp := a.clusterState.HasScaleUpRequests() || a.clusterState.HasCreationErrors()
	return !waited && !decided && !endedEarly && !followsUp
}
