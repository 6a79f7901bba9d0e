package clusterstate

import (
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchNotStarted = history.NewBranch("state: a node has not started yet")
	branchUnready    = history.NewBranch("state: a node counts as unready")
)

// Readiness follows clusterstate.Readiness. It counts the nodes and instances that a group owns.
type Readiness struct {
	// Registered is the other three, and the deleted and the parked nodes.
	Registered, Ready, Unready, NotStarted int
	Unregistered, LongUnregistered         int
	// allNodes and allUnready also count the nodes of the pool that belong to no group.
	allNodes, allUnready int
}

// empty reports that upstream has no readiness record for the group.
func (r *Readiness) empty() bool { return r.Registered+r.Unregistered+r.LongUnregistered == 0 }

// The classes of a node.
const (
	deleted snapshot.Class = iota
	ready
	notStarted
	unready
	unowned
	unownedUnready
	parked
)

// classify follows ClusterStateRegistry.updateReadinessStats.
func (r *Registry) classify(n *snapshot.Node) snapshot.Class {
	class := unready
	switch {
	case isDeleted(n):
		class = deleted
	case !n.Ready && n.Owned && r.Groups[n.Pool].Deallocates && r.Settings.ParkedNodesAreNotUnready:
		class = parked // or crashed: the fork goes by taints that both have
	case n.Ready:
		class = ready
	case r.Clock.Before(n.Created + r.Flags.MaxNodeStartupTime):
		r.History.Reach(branchNotStarted)
		class = notStarted
	}
	switch {
	case n.Owned:
		return class
	case class == unready:
		return unownedUnready
	default:
		return unowned
	}
}

// isDeleted follows ClusterStateRegistry.hasCloudProviderInstance.
func isDeleted(n *snapshot.Node) bool {
	switch n.Presence {
	case cloudprovider.Present:
		return false
	case cloudprovider.Gone:
		return true
	default:
		return n.Taints&kubeapi.ToBeDeleted != 0
	}
}

func (r *Registry) updateReadiness(g *groupState) {
	count := r.readiness.Update(g.Index)
	g.Ready, g.Unready, g.NotStarted = int(count[ready]), int(count[unready]), int(count[notStarted])
	if g.Unready > 0 {
		r.History.Reach(branchUnready)
	}
	g.Registered = g.Ready + g.Unready + g.NotStarted + int(count[deleted]+count[parked])
	g.allNodes = g.Registered + int(count[unowned]+count[unownedUnready])
	g.allUnready = g.Unready + int(count[unownedUnready])
}

// Readiness returns the group's counts.
func (r *Registry) Readiness(pool int) Readiness { return r.states[pool].Readiness }

// ReplacedByUpcoming reports whether upstream takes the node out of its snapshot,
// because an upcoming node stands in for it.
func (r *Registry) ReplacedByUpcoming(n *snapshot.Node) bool {
	return n.Group.HasUpcoming && !r.Settings.NotStartedNodesVisible && r.classify(n) == notStarted
}

// IsClusterHealthy follows ClusterStateRegistry.IsClusterHealthy.
func (r *Registry) IsClusterHealthy() bool {
	unready, all := 0, 0
	for i := range r.states {
		g := &r.states[i]
		unready, all = unready+g.allUnready, all+g.allNodes
		if r.Settings.UnregisteredAreUnready {
			unready += g.LongUnregistered
		}
	}
	return r.tolerable(unready, all)
}

// IsNodeGroupHealthy follows ClusterStateRegistry.IsNodeGroupHealthy.
func (r *Registry) IsNodeGroupHealthy(pool int) bool {
	g := &r.states[pool]
	if g.Deallocates && r.Settings.ParkingPoolIsHealthy {
		return true
	}
	least := g.leastAcceptable()
	if g.empty() {
		return g.target == 0 || least == 0 && g.target > 0
	}
	return r.tolerable(least-g.Ready, g.Ready+g.Unready+g.NotStarted)
}

func (r *Registry) tolerable(unready, of int) bool {
	return unready <= r.Flags.OKUnreadyCount ||
		release.Decimal(unready)*100*release.One <= r.Flags.MaxUnreadyPercent*release.Decimal(of)
}
