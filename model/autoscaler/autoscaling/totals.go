package autoscaling

import (
	"math"
	"slices"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

const (
	// Gibibyte is the unit of memory-total.
	Gibibyte = 1 << 30
	// NoLimit is more nodes than any scenario has, yet safe to add to in 32 bits.
	NoLimit = 1 << 30
	// Unbounded is a total that no cluster reaches.
	Unbounded = math.MaxInt64 / 2
)

// Totals is whole cores, bytes and GPUs of capacity, as cores-total, memory-total and gpu-total count them.
type Totals struct {
	Cores, Memory int64
	GPUs          []int64 // by entry of gpu-total
}

// gpuLimit returns the entry of gpu-total that the group's nodes count for, or -1.
func (g *NodeGroup) gpuLimit() int {
	limits := g.ctx.Flags.GPUTotal
	if len(limits) == 0 || g.Shape.Capacity.GPUs == 0 {
		return -1
	}
	gpu := g.Shape.Labels[g.ctx.Settings.GPULabel()]
	return slices.IndexFunc(limits, func(l release.GPULimit) bool { return l.Type == gpu })
}

func (g *NodeGroup) cores() int64 { return (g.Shape.Capacity.CPU + 999) / 1000 }

// Add adds so many nodes of the group.
func (t *Totals) Add(nodes int, g *NodeGroup) {
	t.Cores += int64(nodes) * g.cores()
	t.Memory += int64(nodes) * g.Shape.Capacity.Memory
	if i := g.gpuLimit(); i >= 0 {
		t.GPUs[i] += int64(nodes) * g.Shape.Capacity.GPUs
	}
}

// Nodes returns how many nodes of the group t is enough for.
func (t Totals) Nodes(g *NodeGroup) int {
	nodes := min(t.Cores/g.cores(), t.Memory/g.Shape.Capacity.Memory, NoLimit)
	if i := g.gpuLimit(); i >= 0 {
		nodes = min(nodes, t.GPUs[i]/g.Shape.Capacity.GPUs)
	}
	return int(max(0, nodes))
}
