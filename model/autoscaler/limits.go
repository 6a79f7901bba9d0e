package autoscaler

import (
	"math"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
)

const (
	gibibyte = 1 << 30
	// noLimit is more nodes than any scenario has, yet safe to add to in 32 bits.
	noLimit = 1 << 30
)

// clusterRoom is what the cluster-wide limits leave for a scale-up.
type clusterRoom struct {
	nodes int
	totals
}

// totals is whole cores and bytes, as cores-total and memory-total count them.
type totals struct{ cores, memory int64 }

func totalsOf(size kubeapi.Resources) totals { return totals{(size.CPU + 999) / 1000, size.Memory} }

func (t *totals) add(nodes int, size kubeapi.Resources) {
	one := totalsOf(size)
	t.cores += int64(nodes) * one.cores
	t.memory += int64(nodes) * one.memory
}

// holds returns how many nodes of that size fit in t.
func (t totals) holds(size kubeapi.Resources) int {
	one := totalsOf(size)
	return int(max(0, min(t.cores/one.cores, t.memory/one.memory, noLimit)))
}

func (r clusterRoom) nodesOf(g *group) int { return min(r.nodes, r.holds(g.size)) }

// clusterRoom follows resource.Manager.ResourcesLeft and GetCappedNewNodeCount.
func (l *loop) clusterRoom() (clusterRoom, error) {
	room := clusterRoom{totals: totals{l.upperLimit(l.flags.CoresTotal.Max), l.upperLimit(l.flags.MemoryTotal.Max * gibibyte)}}
	nodes := 0
	for i := range l.groups {
		g := &l.groups[i]
		upcoming := g.upcoming + g.salvo
		present := g.nodeCount + upcoming
		if g.upcoming > 0 {
			present -= g.census.notStarted
		}
		if l.Settings.TotalsFromNodes {
			room.add(-present, g.size)
		} else {
			size, err := g.targetSize()
			if err != nil {
				return room, err
			}
			room.add(-(max(0, size) + g.nodeCount - g.census.registered), g.size)
		}
		if l.Settings.NodeLimitCountsAll {
			nodes += present
		} else if l.flags.MaxNodesTotal > 0 {
			nodes += l.readyIn(g) + upcoming
		}
	}
	room.nodes = l.nodesAllowed(nodes)
	return room, nil
}

// upperLimit reads the upper end of cores-total or memory-total.
func (l *loop) upperLimit(most int64) int64 {
	if most == 0 && !l.Settings.TotalsFromNodes {
		return math.MaxInt64
	}
	return most
}

// nodesAllowed returns how many nodes max-nodes-total allows on top of these.
func (l *loop) nodesAllowed(nodes int) int {
	if l.flags.MaxNodesTotal == 0 {
		return noLimit
	}
	return max(0, l.flags.MaxNodesTotal-nodes)
}

// aboveMinimum follows resource.LimitsFinder.LimitsLeft: what scale-down may
// take before the cluster is at the lower end of cores-total or memory-total.
func (l *loop) aboveMinimum() totals {
	left := totals{-l.flags.CoresTotal.Min, -l.flags.MemoryTotal.Min * gibibyte}
	if left == (totals{}) {
		return totals{math.MaxInt64, math.MaxInt64}
	}
	for i := range l.groups {
		g := &l.groups[i]
		staying := g.upcoming
		for n := range g.nodes() {
			if !g.hidden(n) && l.now >= n.beingDeletedUntil() {
				staying++
			}
		}
		left.add(staying, g.size)
	}
	return left
}
