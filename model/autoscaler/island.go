package autoscaler

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
)

// island is pools that pods can move within and not out of. It is uniform if all
// those pods have the same request and may go to all its pools. Whether a node's
// pods fit elsewhere is then a matter of counting, wherever each would land.
type island struct {
	uniform bool
	// vacancies is how many more pods fit on its nodes, while unneeded ones are sought.
	vacancies int64
}

// findIslands notes on each group what the pods that may run on it are like.
func (l *loop) findIslands() {
	workloads, kin := l.Shapes.Workloads, l.sketch.kin
	l.islands = make([]island, len(workloads))
	for i, w := range workloads {
		if int(kin[i]) != i {
			continue
		}
		own := &l.islands[i]
		own.uniform = !l.thorough
		for _, pool := range w.Pools {
			g := &l.groups[pool]
			if g.island == nil {
				g.leastPod = w.Request
			} else {
				g.island.uniform, own.uniform = false, false
				g.leastPod.CPU, g.leastPod.Memory = min(g.leastPod.CPU, w.Request.CPU), min(g.leastPod.Memory, w.Request.Memory)
			}
			g.island, g.podsPerNode = own, int64(g.size.Holds(w.Request))
		}
	}
	for i := range l.groups {
		if g := &l.groups[i]; g.island != nil && !g.island.uniform {
			g.island = nil
		}
	}
}

// countVacancies starts each island's count from the sketch.
func (l *loop) countVacancies() {
	for i := range l.islands {
		l.islands[i].vacancies = 0
	}
	for i := range l.groups {
		if g := &l.groups[i]; g.island != nil {
			for _, b := range g.blocks {
				g.island.vacancies += b.vacancies
			}
		}
	}
	for _, guest := range l.sketch.guests {
		if island := guest.block.group.island; island != nil {
			island.vacancies -= int64(guest.Count)
		}
	}
}

// cost returns how many vacancies an island loses with the node: its own, and
// those that its pods take elsewhere. Guests turn the first kind into the second.
func (g *group) cost(n *node) int64 {
	if n.Schedulable() {
		return g.podsPerNode
	}
	return n.Used.Pods
}

// vacate is loop.vacate, for nodes of that cost.
func (i *island) vacate(cost int64, keep bool) bool {
	if cost > i.vacancies {
		return false
	}
	if keep {
		i.vacancies -= cost
	}
	return true
}

// kinOf pairs each workload with the first that has the same request and pools.
func kinOf(workloads []kubeapi.Workload) []int32 {
	kin := make([]int32, len(workloads))
	if len(workloads) < 2 {
		return kin
	}
	type likeness struct {
		request          kubeapi.Resources
		pools, firstPool int
	}
	first := map[likeness]int32{}
	for i, w := range workloads {
		kin[i] = int32(i)
		key := likeness{w.Request, len(w.Pools), w.Pools[0]}
		if other, ok := first[key]; !ok {
			first[key] = kin[i]
		} else if slices.Equal(w.Pools, workloads[other].Pools) {
			kin[i] = other
		}
	}
	return kin
}
