package autoscaler

import (
	"math"
	"time"

	"github.com/azscalesim/azscalesim/internal/history"
	"github.com/azscalesim/azscalesim/internal/kubeapi"
	"github.com/azscalesim/azscalesim/internal/release"
	"github.com/azscalesim/azscalesim/sim"
)

// deletionTime is how long a to-be-deleted taint is taken at its word
// (actuation.MaxCloudProviderNodeDeletionTime).
const deletionTime = 5 * time.Minute

var (
	branchOldTaint      = history.NewBranch("scale-down: a node with an old taint is unneeded again")
	branchNoPlace       = history.NewBranch("scale-down: a node's pods fit nowhere else")
	branchUnneededLimit = history.NewBranch("scale-down: the unneeded set grows as fast as it may")
)

// planner follows upstream's scaledown/planner.Planner: it keeps the set of
// unneeded nodes, each with the time since which it has been in it.
type planner struct {
	unneeded []candidate // the empty ones first
	count    int         // its size when it was built, which outlasts a snapshot
	rebuilds int
	// due is the last instant at which none of them has waited long enough.
	due time.Duration

	lastRun, shortestGap time.Duration

	// A rebuild that added no node and refused none is not repeated until something else changes.
	settledAt    uint64
	settledUntil time.Duration
}

type candidate struct {
	group *group
	node  *node
	empty bool
}

// beingDeletedUntil follows actuation.IsNodeBeingDeleted.
func (n *node) beingDeletedUntil() time.Duration {
	if n.Taints&kubeapi.ToBeDeleted == 0 {
		return longAgo
	}
	return n.TaintedAt + deletionTime
}

func (p *planner) has(n *node) bool { return p.count > 0 && n.unneededIn == p.rebuilds }

func (l *loop) forgetUnneeded() {
	p := &l.planner
	p.unneeded, p.count, p.settledAt = p.unneeded[:0], 0, 0
}

// findUnneeded follows Planner.UpdateClusterState.
func (l *loop) findUnneeded() {
	p := &l.planner
	for i := range l.groups {
		g := &l.groups[i]
		size, err := g.targetSize()
		cooling := l.flags.DelayTypeLocal && g.cooldown.holds(l.flags, l.Engine.Now())
		shrinkable := err == nil && size > g.Min && !cooling
		if shrinkable != g.shrinkable {
			g.shrinkable, p.settledAt = shrinkable, 0
		}
	}
	if gap := l.now - p.lastRun; gap < p.shortestGap {
		p.shortestGap, p.settledAt = max(gap, 1), 0
	}
	p.lastRun = l.now
	if l.thorough || p.settledAt != l.changes || l.now >= p.settledUntil {
		l.rebuildUnneeded()
	}
}

// rebuildUnneeded follows Planner.categorizeNodes.
func (l *loop) rebuildUnneeded() {
	p := &l.planner
	if !l.sketch.clean {
		l.drawSketch()
	}
	l.sketch.clean = false
	p.unneeded, p.due, p.settledUntil = p.unneeded[:0], sim.Never, sim.Never
	ranks := l.rankCandidates()
	limit, settled := l.unneededLimit(len(ranks[0])+len(ranks[1])), true
	for _, rank := range ranks {
		for _, c := range rank {
			if int64(len(p.unneeded)) >= limit {
				l.History.Reach(branchUnneededLimit)
				settled = settled && len(p.unneeded) == p.count // or else the next limit is another
				break
			}
			n := c.node
			if !l.vacate(n, l.flags.ParallelDrain) {
				l.History.Reach(branchNoPlace)
				n.unremovableUntil, settled = l.now+l.flags.UnremovableRecheck, false
				continue
			}
			if !p.has(n) {
				n.unneededSince, settled = l.now, false
			}
			if n.Taints&kubeapi.ToBeDeleted != 0 {
				l.History.Reach(branchOldTaint)
			}
			n.unneededIn = p.rebuilds + 1
			p.unneeded, p.due = append(p.unneeded, c), min(p.due, l.removableAfter(n))
		}
	}
	if l.History.Tracing && len(p.unneeded) != p.count {
		l.History.Notef(history.NoPool, "unneeded nodes: %d", len(p.unneeded))
	}
	p.settledAt = 0
	if settled {
		p.settledAt = l.changes
	}
	p.rebuilds, p.count = p.rebuilds+1, len(p.unneeded)
}

// rankCandidates returns the nodes that might be unneeded, in the order of
// upstream's sorting processors: empty ones first, and within each kind those
// that were unneeded before.
func (l *loop) rankCandidates() *[4][]candidate {
	ranks := &l.scratch.ranks
	for i := range ranks {
		ranks[i] = ranks[i][:0]
	}
	for i := range l.groups {
		g := &l.groups[i]
		if !g.shrinkable {
			continue
		}
		busy := l.busyFrom(g)
		if g.mostRoom.CPU <= busy.CPU || g.mostRoom.Memory <= busy.Memory {
			continue
		}
		for j := range g.sketchedNodes() {
			n := &g.nodes[j]
			if n.room.CPU <= busy.CPU || n.room.Memory <= busy.Memory || !l.eligible(g, n) {
				continue
			}
			rank, empty := 0, n.Used.Pods == 0 && n.guests == 0
			if !empty {
				rank += 2
			}
			if !l.planner.has(n) {
				rank++
			}
			ranks[rank] = append(ranks[rank], candidate{g, n, empty})
		}
	}
	return ranks
}

// busyFrom returns the most room that a node of the group can have and still be
// too well used to remove (Checker.isNodeBelowUtilizationThreshold).
func (l *loop) busyFrom(g *group) kubeapi.Resources {
	room := func(size int64) int64 {
		// The product is split, so that it cannot overflow.
		one, threshold := int64(release.One), int64(l.flags.UtilizationThreshold)
		rest := size % one * threshold
		used := size/one*threshold + rest/one
		if rest%one != 0 || l.Settings.ThresholdIsUnneeded {
			used++
		}
		return size - used
	}
	return kubeapi.Resources{CPU: room(g.size.CPU), Memory: room(g.size.Memory)}
}

// eligible follows the rest of eligibility.Checker.FilterOutUnremovable.
func (l *loop) eligible(g *group, n *node) bool {
	if !n.owned || g.hidden(n) || (n.leaving && l.flags.ParallelDrain) || (!n.Ready && !l.flags.UnreadyEnabled) {
		return false
	}
	if until := max(n.beingDeletedUntil(), n.unremovableUntil); l.now < until {
		l.planner.settledUntil = min(l.planner.settledUntil, until)
		return false
	}
	return true
}

// unneededLimit follows Planner.unneededNodesLimit.
func (l *loop) unneededLimit(empty int) int64 {
	p, n := &l.planner, int64(l.flags.MaxScaleDownParallelism)
	if !l.flags.ParallelDrain {
		return int64(empty) + legacyCandidates
	}
	loops := min(max(1, int64(l.flags.UnneededTime/p.shortestGap)), math.MaxInt32)
	return min(int64(p.count)+2*n, n*loops+n)
}

// removableAfter returns the last instant at which the node has not been
// unneeded for long enough.
func (l *loop) removableAfter(n *node) time.Duration {
	if n.Ready {
		return n.unneededSince + l.flags.UnneededTime
	}
	return n.unneededSince + l.flags.UnreadyTime
}
