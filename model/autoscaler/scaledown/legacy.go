package scaledown

import "github.com/azscalesim/azscalesim/model/history"

// Without parallel-drain, upstream's scaledown/legacy.ScaleDown runs in the planner's place.

var (
	branchLegacyDrain = history.NewBranch("scale-down: the legacy logic drains one node")
	branchLegacyBulk  = history.NewBranch("scale-down: the legacy logic takes the empty nodes")
)

// legacyNodesToDelete follows ScaleDown.NodesToDelete: the empty nodes that are due, or
// else one to drain, and nothing while a drain goes on. A chosen node leaves the
// unneeded set at once, so that after a failure it waits its whole time again.
func (p *Planner) legacyNodesToDelete() []Candidate {
	if p.Draining() {
		return nil
	}
	nodes := p.removableNodes()
	if len(nodes) == 0 {
		return nil
	}
	if empty := countEmpty(nodes); empty > 0 {
		p.History.Reach(branchLegacyBulk)
		nodes = nodes[:min(empty, p.Flags.MaxEmptyBulkDelete)]
		for _, c := range nodes {
			p.drop(c.Node)
		}
		return nodes
	}
	// The nodes whose pods were to go to the same places leave the set too. Those are
	// taken to be all of the group that have pods.
	p.History.Reach(branchLegacyDrain)
	for _, n := range p.Snapshot.Nodes(nodes[0].Pool) {
		if !isEmpty(n) {
			p.drop(n)
		}
	}
	return nodes[:1]
}
