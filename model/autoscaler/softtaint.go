package autoscaler

import "github.com/azscalesim/azscalesim/model/api/kubeapi"

// Our scheduler ignores the soft taint on unneeded nodes. It matters only as a
// memory across restarts, so it is written only where a restart would read it.

// updateSoftTaints follows actuation.UpdateSoftDeletionTaints: removals first.
func (l *loop) updateSoftTaints() {
	if l.flags.DeletionCandidateTTL == 0 {
		return
	}
	budget := l.flags.MaxBulkSoftTaintCount
	for _, unneeded := range [...]bool{false, true} {
		for i := range l.groups {
			for n := range l.groups[i].nodes() {
				wrong := n.unneeded() == unneeded && (n.Taints&kubeapi.DeletionCandidate != 0) != unneeded
				if wrong && budget > 0 && n.Taints&kubeapi.ToBeDeleted == 0 {
					budget--
					_ = l.api.SetTaint(i, n.ID, kubeapi.DeletionCandidate, unneeded)
				}
			}
		}
	}
}

// restoreUnneeded follows unneeded.Nodes.LoadFromExistingTaints.
func (l *loop) restoreUnneeded() {
	if l.flags.DeletionCandidateTTL == 0 || l.flags.MaxBulkSoftTaintCount == 0 {
		return
	}
	for i := range l.groups {
		for n := range l.groups[i].nodes() {
			if n.Taints&kubeapi.DeletionCandidate != 0 && l.now-n.CandidateAt <= l.flags.DeletionCandidateTTL {
				n.block.unneeded.Add(n.ID)
				n.unneededSince = n.CandidateAt
				l.planner.count++
			}
		}
	}
}
