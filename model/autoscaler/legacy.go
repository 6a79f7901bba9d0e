package autoscaler

import "github.com/azscalesim/azscalesim/model/history"

// Without parallel-drain, upstream's scaledown/legacy.ScaleDown runs in the
// planner's place. It judges each node as if no other were to go.

// legacyCandidates is the default of scale-down-non-empty-candidates-count.
const legacyCandidates = 30

var branchLegacyDrain = history.NewBranch("scale-down: the legacy logic drains one node")

// chooseLegacy follows ScaleDown.NodesToDelete: the empty nodes that are due, or
// else one to drain, and nothing while a drain goes on. A chosen node leaves the
// unneeded set at once, so that after a failure it waits its whole time again.
func (l *loop) chooseLegacy() []candidate {
	if len(l.deletions.draining) > 0 {
		return nil
	}
	nodes := l.removable()
	if len(nodes) == 0 {
		return nil
	}
	empty, count := countEmpty(nodes), 1
	if empty > 0 {
		count = min(empty, l.flags.MaxEmptyBulkDelete)
	}
	nodes = nodes[:count]
	for _, c := range nodes {
		c.node.block.unneeded.Remove(c.node.ID)
	}
	if empty == 0 {
		// So do the nodes whose pods were to go to the same places. Those are
		// taken to be all the others of the group that have pods.
		l.History.Reach(branchLegacyDrain)
		for _, list := range l.planner.lists {
			if !list.rank.empty() && list.block.group == nodes[0].group {
				list.block.unneeded &^= list.unneeded
			}
		}
	}
	l.planner.settledAt = 0
	return l.withinBudget(nodes)
}

// countEmpty returns how many empty nodes the list starts with.
func countEmpty(nodes []candidate) int {
	empty := 0
	for empty < len(nodes) && nodes[empty].empty {
		empty++
	}
	return empty
}
