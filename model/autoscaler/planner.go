package autoscaler

import (
	"iter"
	"math"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

var (
	branchOldTaint      = history.NewBranch("scale-down: a node with an old taint is unneeded again")
	branchNoPlace       = history.NewBranch("scale-down: a node's pods fit nowhere else")
	branchUnneededLimit = history.NewBranch("scale-down: the unneeded set grows as fast as it may")
)

// planner follows upstream's scaledown/planner.Planner: it keeps the set of
// unneeded nodes, each with the time since which it has been in it.
type planner struct {
	lists []*shortlist // those that have its nodes, in order of rank
	count int          // its size when it was built, which outlasts a snapshot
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

func (n *node) unneeded() bool { return n.block.unneeded.Has(n.ID) }

// all yields the list's unneeded nodes.
func (s *shortlist) all() iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for n := range s.block.each(s.unneeded) {
			if !yield(candidate{s.block.group, n, s.rank.empty()}) {
				return
			}
		}
	}
}

func (l *loop) forgetUnneeded() {
	p := &l.planner
	for i := 0; i < len(l.groups) && p.count > 0; i++ {
		for _, b := range l.groups[i].blocks {
			b.unneeded = 0
		}
	}
	p.lists, p.count, p.settledAt = p.lists[:0], 0, 0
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
	p.lists, p.due, p.settledAt, p.settledUntil = p.lists[:0], sim.Never, l.changes, sim.Never
	byRank, empty := l.rankCandidates()
	l.countVacancies()
	limit, before := l.unneededLimit(empty), p.count
	p.count = 0
	for _, lists := range byRank {
		for _, list := range lists {
			if !l.confirm(list, limit) && !l.judge(list, limit) {
				l.History.Reach(branchUnneededLimit)
				if p.count != before {
					p.settledAt = 0 // the next limit is another
				}
			}
			if list.unneeded != 0 {
				list.block.unneeded |= list.unneeded
				p.lists, p.due = append(p.lists, list), min(p.due, list.due)
			}
		}
	}
	if l.History.Tracing && p.count != before {
		l.History.Notef(history.NoPool, "unneeded nodes: %d", p.count)
	}
}

// judge tries the list's nodes one by one. It reports false if the limit stops it.
func (l *loop) judge(list *shortlist, limit int64) bool {
	p, b := &l.planner, list.block
	list.unneeded, list.cost, list.due = 0, 0, sim.Never
	for n := range b.each(list.nodes) {
		if int64(p.count) >= limit {
			return false
		}
		if !l.vacate(n, l.flags.ParallelDrain) {
			l.History.Reach(branchNoPlace)
			n.unremovableUntil, p.settledAt = l.now+l.flags.UnremovableRecheck, 0
			b.rankAgain()
			continue
		}
		if !list.rank.again() {
			n.unneededSince, p.settledAt = l.now, 0
		}
		if n.Taints&kubeapi.ToBeDeleted != 0 {
			l.History.Reach(branchOldTaint)
		}
		p.count++
		list.unneeded.Add(n.ID)
		list.cost, list.due = list.cost+b.group.cost(n), min(list.due, l.removableAfter(n))
	}
	return true
}

// confirm is judge in one step, where all the nodes passed it as they are now
// and their island still has room for them all.
func (l *loop) confirm(list *shortlist, limit int64) bool {
	island, count := list.block.group.island, l.planner.count+list.nodes.Len()
	passed := list.rank.again() && list.unneeded == list.nodes
	if !passed || int64(count) > limit || island == nil || !island.vacate(list.cost, l.flags.ParallelDrain) {
		return false
	}
	l.planner.count = count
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
