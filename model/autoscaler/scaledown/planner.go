// Package scaledown follows upstream's core/scaledown. The planner finds the unneeded
// nodes and says which are due, and the actuator taints, drains and deletes them.
package scaledown

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterstate"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchUnneededLimit = history.NewBranch("scale-down: the unneeded set grows as fast as it may")
	branchGroupCooldown = history.NewBranch("scale-down: a group's own cool-down holds it back")
)

// Planner follows upstream's scaledown/planner.Planner.
type Planner struct {
	*autoscaling.Context
	state  *clusterstate.Registry
	groups []group // by pool
	// candidates and timers sort the nodes by classify and by checkTimer.
	candidates, timers snapshot.Index
	// filter and categorize are the steps filterCandidates and categorizeNodes.
	filter, categorize func(int64)
	// allCandidates and emptyCandidates are the result of filter.
	allCandidates, emptyCandidates int64

	// unneededCount is the size of the unneeded set when it was last made. No more nodes
	// than that have a Memory which says that they are unneeded.
	unneededCount int64

	// lastUpdate is the iteration of the last UpdateClusterState, and minUpdateInterval,
	// which is positive, the shortest time between two so far.
	lastUpdate, minUpdateInterval time.Duration

	// risky are the unneeded nodes whose pods cannot all be evicted at once. It is a result of categorize.
	risky []*snapshot.Node

	removable []Candidate // a buffer
}

// group is a node group as the planner sees it.
type group struct {
	// spare is how many more nodes this iteration may take before the group is at its min.
	spare int
}

// Candidate is a node to delete.
type Candidate struct {
	*snapshot.Node
	Empty bool
}

// NewPlanner returns a planner with no unneeded nodes.
func NewPlanner(ctx *autoscaling.Context, state *clusterstate.Registry) *Planner {
	p := &Planner{
		Context: ctx, state: state, groups: make([]group, len(ctx.Groups)),
		lastUpdate: snapshot.LongAgo, minUpdateInterval: max(ctx.Flags.UnneededTime, 1),
	}
	p.candidates, p.timers = ctx.Snapshot.NewIndex(p.classify), ctx.Snapshot.NewIndex(p.checkTimer)
	p.filter = ctx.Snapshot.NewStep(func(int64) { p.filterCandidates() })
	p.categorize = ctx.Snapshot.NewStep(p.categorizeNodes)
	return p
}

// UpdateClusterState follows Planner.UpdateClusterState, and the processors that pick its candidates.
func (p *Planner) UpdateClusterState() {
	for i, g := range p.Groups {
		size, err := g.TargetSize()
		if p.History.Listener != nil && err == nil && size <= g.Min && len(p.Snapshot.Nodes(i)) > 0 {
			p.History.Tell(history.Remark{Topic: history.AtMin, Pool: i, Size: size, Count: g.Min})
		}
		inCooldown := p.Flags.DelayTypeLocal && p.Clock.BeforeAt(p.Engine.Now(), g.Cooldown.End(p.Flags))
		if inCooldown {
			p.History.Reach(branchGroupCooldown)
		}
		p.Snapshot.SetGroupState(i, snapshot.GroupState{
			Shrinkable:  err == nil && size > g.Min && !inCooldown,
			HasUpcoming: p.state.Upcoming(i) > 0,
		})
	}
	now := p.Clock.Now()
	p.minUpdateInterval, p.lastUpdate = min(p.minUpdateInterval, max(now-p.lastUpdate, 1)), now
	p.filter(0)
	p.categorize(p.unneededNodesLimit())
	if p.History.Listener != nil {
		p.logUnneeded()
	}
}

// RepeatUpdate stands for an UpdateClusterState that would find the cluster as the last
// one did. It refuses if the shorter interval would raise the limit on unneeded nodes.
func (p *Planner) RepeatUpdate() bool {
	now := p.Engine.Now()
	if now-p.lastUpdate < p.minUpdateInterval {
		return false
	}
	p.lastUpdate = now
	return true
}

// filterCandidates counts the eligible nodes, and ends the timers of the others.
func (p *Planner) filterCandidates() {
	p.allCandidates, p.emptyCandidates = 0, 0
	for pool := range p.groups {
		count := p.candidates.Update(pool)
		empty := int64(count[emptyUnneeded] + count[emptyCandidate])
		p.emptyCandidates += empty
		p.allCandidates += empty + int64(count[usedUnneeded]+count[usedCandidate])
	}
	for n := range snapshot.Each(p.candidates, ineligibleUnneeded) {
		p.drop(n)
	}
}

// unneededNodesLimit follows Planner.unneededNodesLimit: how many candidates may be unneeded.
func (p *Planner) unneededNodesLimit() int64 {
	n := int64(p.Flags.MaxScaleDownParallelism)
	switch {
	case !p.Flags.ParallelDrain:
		return min(p.allCandidates, p.emptyCandidates+int64(cmp.Or(p.Flags.NonEmptyCandidates, autoscaling.NoLimit)))
	case p.allCandidates <= 2*n:
		return p.allCandidates
	default:
		loops := min(max(1, int64(p.Flags.UnneededTime/p.minUpdateInterval)), math.MaxInt32)
		return min(p.allCandidates, p.unneededCount+2*n, n*loops+n)
	}
}

// categorizeNodes follows Planner.categorizeNodes.
func (p *Planner) categorizeNodes(limit int64) {
	for pool := range p.groups {
		p.candidates.Update(pool)
	}
	count := int64(0)
	p.risky = p.risky[:0]
	for _, class := range candidateClasses {
		// The legacy logic judges each node as if no other were to go.
		removals := p.candidates.SimulateRemovals(class, limit-count, p.Flags.ParallelDrain)
		count += removals.Removable
		p.updateUnneeded(class, removals)
		p.risky = append(p.risky, removals.Risky...)
		for _, verdict := range removals.Unremovable {
			p.markUnremovable(verdict)
		}
		if removals.FirstUntried != nil {
			p.History.Reach(branchUnneededLimit)
		}
	}
	if p.History.Tracing && count != p.unneededCount {
		p.History.Notef(history.NoPool, "unneeded nodes: %d", count)
	}
	p.unneededCount = count
}

// NodesToDelete follows Planner.NodesToDelete. The empty nodes come first.
func (p *Planner) NodesToDelete() []Candidate {
	if !p.Flags.ParallelDrain {
		return p.legacyNodesToDelete()
	}
	nodes := p.removableNodes()
	if len(p.risky) > 0 { // sortByRisk
		risk := func(c Candidate) int { return min(slices.Index(p.risky, c.Node), 0) }
		slices.SortStableFunc(nodes[countEmpty(nodes):], func(a, b Candidate) int { return risk(a) - risk(b) })
	}
	return nodes
}

// CheckInvariants panics unless the fields are as their comments say.
func (p *Planner) CheckInvariants() {
	marked := int64(0)
	for pool := range p.groups {
		for _, n := range p.Snapshot.Nodes(pool) {
			if n.Memory.Unneeded {
				marked++
				p.Assert(n.Memory.UnneededSince <= p.Engine.Now(), "a node became unneeded in the past", n)
			}
		}
	}
	p.Assert(marked <= p.unneededCount, "the count has every unneeded node", [...]int64{marked, p.unneededCount})
	p.Assert(p.minUpdateInterval > 0, "the shortest interval is positive", p.minUpdateInterval)
}

// countEmpty returns how many empty nodes the list starts with.
func countEmpty(nodes []Candidate) int {
	empty := 0
	for empty < len(nodes) && nodes[empty].Empty {
		empty++
	}
	return empty
}
