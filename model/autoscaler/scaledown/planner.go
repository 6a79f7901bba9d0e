// Package scaledown follows upstream's core/scaledown. The planner finds the unneeded
// nodes and says which are due, and the actuator taints, drains and deletes them.
package scaledown

import (
	"math"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterstate"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchOldTaint      = history.NewBranch("scale-down: a node with an old taint is unneeded again")
	branchNoPlace       = history.NewBranch("scale-down: a node's pods fit nowhere else")
	branchUnneededLimit = history.NewBranch("scale-down: the unneeded set grows as fast as it may")
	branchGroupCooldown = history.NewBranch("scale-down: a group's own cool-down holds it back")
)

// Planner follows upstream's scaledown/planner.Planner.
type Planner struct {
	*autoscaling.Context
	state      *clusterstate.Registry
	groups     []group // by pool
	candidates snapshot.Index
	categorize func(limit int64)

	// unneeded is the result of the last UpdateClusterState, empty nodes first. Its nodes
	// belong to that iteration's snapshot.
	unneeded []Candidate
	// unneededCount is at least the number of nodes whose Memory says that they are unneeded.
	unneededCount int

	// lastUpdate is the iteration of the last UpdateClusterState, and minUpdateInterval,
	// which is positive, the shortest time between two so far.
	lastUpdate, minUpdateInterval time.Duration

	// Buffers.
	nodes     []*snapshot.Node
	removable []Candidate
}

// group is a node group as the planner sees it.
type group struct {
	// threshold is the least requests that keep a node.
	threshold kubeapi.Resources
	// spare is how many more nodes this iteration may take before the group is at its min.
	spare int
}

// Candidate is an unneeded node.
type Candidate struct {
	*snapshot.Node
	// removableAfter is the last instant at which it has not been unneeded for long enough.
	removableAfter time.Duration
	Empty          bool
}

// NewPlanner returns a planner with no unneeded nodes.
func NewPlanner(ctx *autoscaling.Context, state *clusterstate.Registry) *Planner {
	p := &Planner{
		Context: ctx, state: state, groups: make([]group, len(ctx.Groups)),
		lastUpdate: snapshot.LongAgo, minUpdateInterval: max(ctx.Flags.UnneededTime, 1),
	}
	for i, g := range ctx.Groups {
		p.groups[i].threshold = p.utilizationThreshold(g.Allocatable)
	}
	p.candidates, p.categorize = ctx.Snapshot.NewIndex(p.classify), ctx.Snapshot.NewStep(p.categorizeNodes)
	return p
}

// UpdateClusterState follows Planner.UpdateClusterState, and the processors that pick its candidates.
func (p *Planner) UpdateClusterState() {
	for i, g := range p.Groups {
		size, err := g.TargetSize()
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
	p.categorize(p.unneededNodesLimit())
	p.logUnneeded()
}

// LastUpdate returns when the iteration of the last UpdateClusterState began.
func (p *Planner) LastUpdate() time.Duration { return p.lastUpdate }

// RepeatUpdate stands for an UpdateClusterState that would find the cluster as the last
// one did. It refuses if the shorter interval would raise the limit on unneeded nodes.
func (p *Planner) RepeatUpdate() bool {
	if p.Clock.Now()-p.lastUpdate < p.minUpdateInterval {
		return false
	}
	p.lastUpdate = p.Clock.Now()
	return true
}

// unneededNodesLimit follows Planner.unneededNodesLimit.
func (p *Planner) unneededNodesLimit() int64 {
	if !p.Flags.ParallelDrain {
		return legacyCandidates
	}
	n := int64(p.Flags.MaxScaleDownParallelism)
	loops := min(max(1, int64(p.Flags.UnneededTime/p.minUpdateInterval)), math.MaxInt32)
	return min(int64(p.unneededCount)+2*n, n*loops+n)
}

// categorizeNodes follows Planner.categorizeNodes.
func (p *Planner) categorizeNodes(limit int64) {
	for pool := range p.groups {
		count := p.candidates.Update(pool)
		if !p.Flags.ParallelDrain { // the legacy limit is on nodes with pods
			limit += int64(count[emptyUnneeded] + count[emptyCandidate])
		}
	}
	p.unneeded = p.unneeded[:0]
	for _, n := range p.nodesOf(ineligibleUnneeded) {
		p.drop(n)
	}
	for class := emptyUnneeded; class <= usedCandidate; class++ {
		for _, n := range p.nodesOf(class) {
			switch {
			case int64(len(p.unneeded)) >= limit:
				p.History.Reach(branchUnneededLimit)
				p.drop(n)
			case p.canDrain(n):
				p.addUnneeded(n, class <= emptyCandidate)
			default:
				p.History.Reach(branchNoPlace)
				p.markUnremovable(n)
			}
		}
	}
	if p.History.Tracing && len(p.unneeded) != p.unneededCount {
		p.History.Notef(history.NoPool, "unneeded nodes: %d", len(p.unneeded))
	}
	p.unneededCount = len(p.unneeded)
}

func (p *Planner) nodesOf(class snapshot.Class) []*snapshot.Node {
	p.nodes = p.candidates.AppendNodes(p.nodes[:0], class)
	return p.nodes
}

// NodesToDelete follows Planner.NodesToDelete. The empty nodes come first.
func (p *Planner) NodesToDelete() []Candidate {
	if !p.Flags.ParallelDrain {
		return p.legacyNodesToDelete()
	}
	return p.removableNodes()
}

// CheckInvariants panics unless the fields are as their comments say.
func (p *Planner) CheckInvariants() {
	marked := 0
	for pool := range p.groups {
		for _, n := range p.Snapshot.Nodes(pool) {
			if n.Memory.Unneeded {
				marked++
				p.Assert(n.Memory.UnneededSince <= p.Engine.Now(), "a node became unneeded in the past", n)
			}
		}
	}
	p.Assert(marked <= p.unneededCount, "the count has every unneeded node", [...]int{marked, p.unneededCount})
	p.Assert(p.minUpdateInterval > 0, "the shortest interval is positive", p.minUpdateInterval)
	emptyLater := slices.ContainsFunc(p.unneeded[countEmpty(p.unneeded):], func(c Candidate) bool { return c.Empty })
	p.Assert(!emptyLater, "empty nodes come first", p.unneeded)
}

// countEmpty returns how many empty nodes the list starts with.
func countEmpty(nodes []Candidate) int {
	empty := 0
	for empty < len(nodes) && nodes[empty].Empty {
		empty++
	}
	return empty
}
