package autoscaler

// This file has what AKS's fork adds to the process and to RunOnce.

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

var (
	branchPoolEdited     = history.NewBranch("process: it exits as a pool was edited")
	branchNoAPIServer    = history.NewBranch("loop: it ends as the API server is out of reach")
	branchParkedTaintOff = history.NewBranch("loop: a parked node loses its taint")
)

// SetBounds edits a pool. A process keeps the bounds that it started with. AKS's fork finds the
// edit in its file of pools, and for any other the edit is a rollout with new flags.
func (p *Pod) SetBounds(pool int, b history.Bounds, cause history.Ref) {
	if p.pools[pool].Min == b.Min && p.pools[pool].Max == b.Max {
		return
	}
	p.pools = slices.Clone(p.pools)
	p.pools[pool].Min, p.pools[pool].Max = b.Min, b.Max
	switch {
	case p.process == nil:
	case p.config.Settings.ExitsOnPoolEdit:
		p.process.edit = cause
	default:
		p.identity++
		p.delay = 0
		p.process.exit(history.PoolEdited, pool, cause)
	}
}

// exitIfEdited comes before each iteration.
func (p *process) exitIfEdited() {
	if p.edit.Table != history.None {
		p.History.Reach(branchPoolEdited)
		p.exit(history.PoolEdited, p.History.Entry(p.edit).Pool, p.edit)
	}
}

// reachesAPIServer keeps an iteration from acting on informers that a cut has frozen.
func (a *staticAutoscaler) reachesAPIServer() bool {
	if a.Settings.ChecksAPIServer && a.API.Read(sim.Never) != nil {
		a.History.Reach(branchNoAPIServer)
		return false
	}
	return true
}

// untaintParkedNodes follows cleanUpTaintsFromDeallocatedNodes, so that they take pods once they start.
func (a *staticAutoscaler) untaintParkedNodes() {
	for pool, g := range a.Groups {
		if !g.Deallocates || !a.Settings.ParkedNodesLoseTaint {
			continue
		}
		for _, n := range a.Snapshot.Nodes(pool) {
			if n.Owned && !n.Ready && n.Taints&kubeapi.ToBeDeleted != 0 {
				a.History.Reach(branchParkedTaintOff)
				_ = a.API.SetTaint(pool, n.ID, kubeapi.ToBeDeleted, false)
			}
		}
	}
}
