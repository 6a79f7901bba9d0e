package scaledown

import (
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// Our scheduler ignores the soft taint on unneeded nodes. It matters only as a
// memory across restarts, so it is written only where a restart would read it.

var (
	branchTimerRestored = history.NewBranch("scale-down: a soft taint restores a timer")
	branchSoftTainted   = history.NewBranch("scale-down: a soft taint is set or removed")
	branchNoSoftTaints  = history.NewBranch("scale-down: start-up does not read soft taints")
)

// UpdateSoftDeletionTaints follows actuation.UpdateSoftDeletionTaints: removals first.
func (p *Planner) UpdateSoftDeletionTaints() {
	if p.Flags.DeletionCandidateTTL == 0 {
		return
	}
	budget := p.Flags.MaxBulkSoftTaintCount
	for _, unneeded := range [...]bool{false, true} {
		for pool := range p.groups {
			for _, n := range p.Snapshot.Nodes(pool) {
				tainted := n.Taints&kubeapi.DeletionCandidate != 0
				wrong := n.Memory.Unneeded == unneeded && tainted != unneeded
				if wrong && budget > 0 && n.Taints&kubeapi.ToBeDeleted == 0 {
					p.History.Reach(branchSoftTainted)
					budget--
					_ = p.API.SetTaint(pool, n.ID, kubeapi.DeletionCandidate, unneeded)
				}
			}
		}
	}
}

// LoadFromExistingTaints follows unneeded.Nodes.LoadFromExistingTaints.
func (p *Planner) LoadFromExistingTaints() {
	ttl := p.Flags.DeletionCandidateTTL
	if ttl == 0 || p.Flags.MaxBulkSoftTaintCount == 0 {
		p.History.Reach(branchNoSoftTaints)
		return
	}
	for pool := range p.groups {
		for _, n := range p.Snapshot.Nodes(pool) {
			if n.Taints&kubeapi.DeletionCandidate != 0 && !p.Clock.After(n.CandidateAt+ttl) {
				p.History.Reach(branchTimerRestored)
				p.startTimer(n, n.CandidateAt)
				p.unneededCount++
			}
		}
	}
}
