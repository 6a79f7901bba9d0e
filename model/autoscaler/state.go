package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchTimedOut      = history.NewBranch("state: a scale-up request times out")
	branchCreationError = history.NewBranch("state: new creation errors back a group off")
)

// request is a group's open scale-up request. It has none while increase is 0.
type request struct {
	increase int
	deadline time.Duration
	decision history.Ref
}

// mismatch follows clusterstate.IncorrectNodeGroupSize.
type mismatch struct {
	found              bool
	registered, target int
	since              time.Duration
}

// updateState follows ClusterStateRegistry.UpdateNodes.
func (l *loop) updateState() error {
	for i := range l.groups {
		if _, err := l.groups[i].targetSize(); err != nil {
			return err
		}
	}
	// Which lists are fetched anew depends on the targets of the last iteration.
	if err := l.loadInstances(); err != nil {
		return err
	}
	for i := range l.groups {
		g := &l.groups[i]
		g.target = g.lastRead
		l.takeCensus(g)
		l.expireBackoff(g)
		if g.request.increase > 0 {
			l.updateRequest(g)
			l.handleCreationErrors(g)
		}
		l.updateMismatch(g)
	}
	return nil
}

// recalculate follows ClusterStateRegistry.Recalculate, in which one failure
// leaves every target at 0.
func (l *loop) recalculate() {
	for i := range l.groups {
		size, err := l.groups[i].targetSize()
		if err != nil {
			for j := range l.groups {
				l.groups[j].target = 0
			}
			return
		}
		l.groups[i].target = size
	}
}

// missing is how many nodes of the target are neither there nor given up on.
func (g *group) missing() int {
	return g.target - (g.census.ready + g.census.unready + g.census.longUnregistered)
}

// leastAcceptable is the lower end of upstream's AcceptableRange.
func (g *group) leastAcceptable() int {
	return g.target - g.census.longUnregistered - g.request.increase
}

// scalingUp follows ClusterStateRegistry.IsNodeGroupScalingUp.
func (l *loop) scalingUp(g *group) bool {
	switch {
	case g.request.increase == 0:
		return false
	case l.Settings.RequestEndsWithoutUpcoming:
		return g.missing() > 0
	default:
		return g.target > g.census.registered-g.census.notStarted
	}
}

// updateRequest follows ClusterStateRegistry.updateScaleRequests.
func (l *loop) updateRequest(g *group) {
	r := g.request
	switch {
	case !l.scalingUp(g):
		g.request = request{}
		if !l.Settings.SuccessKeepsBackoff {
			l.endBackoff(g)
		}
		if l.History.Tracing {
			l.History.Notef(g.index, "the scale-up counts as fulfilled: target %d, %d nodes registered", g.target, g.census.registered)
		}
	case l.now > r.deadline:
		l.History.Reach(branchTimedOut)
		g.request = request{}
		l.backOff(g, l.now, history.RequestTimedOut, r.decision)
		if l.Settings.TimeoutDecreasesTarget {
			_ = l.decreaseTarget(g, r.increase)
		}
	}
}

// handleCreationErrors follows handleInstanceCreationErrorsForNodeGroup. The
// previous list is the provider's own, so an instance that it has since marked
// as deleting counts as a new error if it is listed as failed again.
func (l *loop) handleCreationErrors(g *group) {
	current, previous := g.instances.current, g.instances.previous
	if len(g.census.failed) == 0 || !l.scalingUp(g) || sameList(current, previous) {
		return
	}
	fresh, last := 0, int32(0)
	for _, in := range current {
		for len(previous) > 0 && previous[0].ID < in.ID {
			previous = previous[1:]
		}
		known := len(previous) > 0 && previous[0].ID == in.ID && hasCreationError(previous[0])
		if hasCreationError(in) && !known {
			fresh, last = fresh+1, in.ID
		}
	}
	if fresh > 0 {
		l.History.Reach(branchCreationError)
		g.request.increase = max(0, g.request.increase-fresh)
		l.backOff(g, l.now, history.CreationFailed, l.History.MishapOf(g.index, last))
	}
}

// updateMismatch follows ClusterStateRegistry.updateIncorrectNodeGroupSizes.
func (l *loop) updateMismatch(g *group) {
	c, m := &g.census, &g.mismatch
	wrong := c.registered > g.target || c.registered < g.target-c.unregistered-c.longUnregistered
	if l.Settings.MismatchByRange {
		// Too many nodes are never repaired, so the range's upper end plays no part.
		wrong = c.registered < g.leastAcceptable()
	}
	switch {
	case !wrong || c.empty():
		m.found = false
	case !m.found || m.registered != c.registered || m.target != g.target:
		*m = mismatch{true, c.registered, g.target, l.now}
	}
}

// clusterHealthy follows ClusterStateRegistry.IsClusterHealthy.
func (l *loop) clusterHealthy() bool {
	unready, all := 0, 0
	for i := range l.groups {
		unready += l.groups[i].census.allUnready
		all += l.groups[i].nodeCount
		if l.Settings.UnregisteredAreUnready {
			unready += l.groups[i].census.longUnregistered
		}
	}
	return l.tolerable(unready, all)
}

// healthy follows ClusterStateRegistry.IsNodeGroupHealthy.
func (l *loop) healthy(g *group) bool {
	c := &g.census
	least := g.leastAcceptable()
	if c.empty() {
		return g.target == 0 || least == 0 && g.target > 0
	}
	return l.tolerable(least-c.ready, c.ready+c.unready+c.notStarted)
}

func (l *loop) tolerable(unready, of int) bool {
	return unready <= l.flags.OKUnreadyCount ||
		release.Decimal(unready)*100*release.One <= l.flags.MaxUnreadyPercent*release.Decimal(of)
}
