package snapshot

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
)

// uniformPools is pools on which only the pods of one equivalence group can run. Whether
// a node's pods fit elsewhere is then a matter of counting slots, wherever each would
// land. That holds if the pods ask only for room, and each node of a pool has the same.
type uniformPools struct {
	// freeSlots is how many more pods the schedulable nodes could take.
	freeSlots int64
	// taken is how many of those the simulation has used up. It is at most freeSlots.
	taken int64
}

// findUniformPools notes on each pool what the pods that may run on it are like.
func (s *Incremental) findUniformPools() {
	groupsIn := make([]int, len(s.pools)) // equivalence groups
	for i, first := range s.simulation.equivalence {
		w := &s.Shapes.Workloads[i]
		if int(first) != i || w.DaemonSet {
			continue
		}
		for _, pool := range w.Pools {
			p := &s.pools[pool]
			if groupsIn[pool]++; groupsIn[pool] == 1 {
				p.leastRequest = w.Request
			}
			p.leastRequest = p.leastRequest.Min(w.Request)
		}
	}
	for i, first := range s.simulation.equivalence {
		w := &s.Shapes.Workloads[i]
		differs := func(pool int) bool {
			p := &s.Shapes.Pools[pool]
			return groupsIn[pool] > 1 || p.Zones&^w.Zones != 0 || len(p.Spread) > 0 ||
				p.DaemonSets != nil && p.Zones.Len() > 1
		}
		countable := s.Rules.asksOnlyForRoom(w) && !w.DaemonSet && w.Request.GPUs == 0
		if int(first) != i || !countable || slices.ContainsFunc(w.Pools, differs) {
			continue
		}
		uniform := new(uniformPools)
		s.uniform = append(s.uniform, uniform)
		for _, pool := range w.Pools {
			p := &s.Shapes.Pools[pool]
			empty := p.FreeOn(&kubeapi.Node{Zone: p.Zones.First()})
			s.pools[pool].uniform, s.pools[pool].podsPerNode = uniform, int64(w.Fit(empty, kubeapi.AnyNumber))
		}
	}
}

// countFreeSlots is called whenever the block's nodes are copied.
func (b *block) countFreeSlots() {
	p := b.pool
	if p.uniform == nil {
		return
	}
	free := int64(0)
	for place := range b.schedulable.Places() {
		free += p.podsPerNode - b.nodes[place].Used.Pods
	}
	p.uniform.freeSlots += free - b.freeSlots
	b.freeSlots = free
}

// slotsLostWith returns how many free slots go with the nodes: their own, and those that
// their pods take elsewhere. Simulated pods on them do not change the sum.
func (b *block) slotsLostWith(nodes blocks.Set) int64 {
	slots := int64((nodes & b.schedulable).Len()) * b.pool.podsPerNode
	for place := range (nodes &^ b.schedulable).Places() {
		slots += b.nodes[place].Used.Pods
	}
	return slots
}

func (u *uniformPools) remove(slots int64, persist bool) bool {
	if u.taken+slots > u.freeSlots {
		return false
	}
	if persist {
		u.taken += slots
	}
	return true
}
