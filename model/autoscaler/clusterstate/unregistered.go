package clusterstate

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchIDMismatch = history.NewBranch("machines: a node spells its provider ID differently")
	branchStateless  = history.NewBranch("state: a VM without a node is listed with no state")
)

// unregisteredInstance should have a node and has none.
type unregisteredInstance struct {
	id    int32
	since time.Duration
	// forgotten says that since holds only for this iteration.
	forgotten bool
}

func byID(a, b unregisteredInstance) int { return cmp.Compare(a.id, b.id) }

// updateUnregistered follows ClusterStateRegistry.updateUnregisteredNodes. An instance
// keeps its timer only if the last iteration found it unregistered too.
func (r *Registry) updateUnregistered(g *groupState, withoutNode []int) {
	g.Unregistered, g.LongUnregistered = 0, 0
	if len(withoutNode) == 0 {
		g.unregistered = g.unregistered[:0]
		return
	}
	found, before := r.findUnregistered(g, withoutNode), g.unregistered
	for i := range found {
		u := &found[i]
		for len(before) > 0 && before[0].id < u.id {
			before = before[1:]
		}
		if len(before) > 0 && before[0].id == u.id && !before[0].forgotten {
			u.since = before[0].since
		}
		switch {
		case !g.Owns(u.id):
		case r.overdue(*u):
			g.LongUnregistered++
		default:
			g.Unregistered++
		}
	}
	g.unregistered, r.unregistered = found, g.unregistered
}

// findUnregistered follows getNotRegisteredNodes.
func (r *Registry) findUnregistered(g *groupState, withoutNode []int) []unregisteredInstance {
	found, sorted := slices.Grow(r.unregistered[:0], len(withoutNode)), true
	for _, i := range withoutNode {
		instance := g.instances.current[i]
		if g.Machines != nil {
			r.recordIDMismatch(r.Snapshot.Node(g.Index, instance.ID))
		}
		if r.expectedToRegister(instance) {
			sorted = sorted && (len(found) == 0 || found[len(found)-1].id < instance.ID)
			found = append(found, unregisteredInstance{id: instance.ID, since: r.Clock.Now()})
		}
	}
	if !sorted {
		slices.SortFunc(found, byID)
	}
	return found
}

// recordIDMismatch takes the node, if any, of an instance whose provider ID no node has.
func (r *Registry) recordIDMismatch(n *snapshot.Node) {
	if n == nil || n.Memory.MismatchRecorded {
		return
	}
	memory := n.Memory
	memory.MismatchRecorded = true
	r.Snapshot.Remember(n, memory)
	r.History.Reach(branchIDMismatch)
	r.History.AddMishap(history.Mishap{
		Entry: history.Because(n.Pool, history.Ref{}), Kind: history.IDMismatch, IDs: []int32{n.ID},
	})
}

// expectedToRegister follows clusterstate.expectedToRegister.
func (r *Registry) expectedToRegister(instance cloudprovider.Instance) bool {
	if instance.State == cloudprovider.Unset {
		r.History.Reach(branchStateless)
		return !r.Settings.StatelessIsExempt
	}
	return instance.State != cloudprovider.Deleting && !instance.Failed || r.Settings.AnyInstanceIsUnregistered
}

func (r *Registry) overdue(u unregisteredInstance) bool {
	return r.Clock.After(u.since + r.Flags.MaxProvisionTime)
}

// CountUnregistered returns how many instances of the cluster are unregistered, owned or not.
func (r *Registry) CountUnregistered() int {
	count := 0
	for i := range r.states {
		count += len(r.states[i].unregistered)
	}
	return count
}

// LongUnregistered returns the group's instances that have been unregistered for longer
// than max-node-provision-time.
func (r *Registry) LongUnregistered(pool int) []int32 {
	g := &r.states[pool]
	if g.LongUnregistered == 0 {
		return nil
	}
	var ids []int32
	for _, u := range g.unregistered {
		if r.overdue(u) && g.Owns(u.id) {
			ids = append(ids, u.id)
		}
	}
	return ids
}

// RestartTimers follows the fork's RemoveUnregisteredNodesFromList: the next iteration finds
// the instances, whose IDs ascend, unregistered anew.
func (r *Registry) RestartTimers(pool int, ids []int32) {
	unregistered := r.states[pool].unregistered
	for i := range unregistered {
		_, named := slices.BinarySearch(ids, unregistered[i].id)
		unregistered[i].forgotten = unregistered[i].forgotten || named
	}
}
