package autoscaling

import "github.com/azscalesim/azscalesim/model/api/kubeapi"

const (
	// Gibibyte is the unit of memory-total.
	Gibibyte = 1 << 30
	// NoLimit is more nodes than any scenario has, yet safe to add to in 32 bits.
	NoLimit = 1 << 30
)

// Totals is whole cores and bytes, as cores-total and memory-total count them.
type Totals struct{ Cores, Memory int64 }

func totalsOf(size kubeapi.Resources) Totals { return Totals{(size.CPU + 999) / 1000, size.Memory} }

// Add adds so many nodes of the group.
func (t *Totals) Add(nodes int, g *NodeGroup) {
	one := totalsOf(g.Allocatable)
	t.Cores += int64(nodes) * one.Cores
	t.Memory += int64(nodes) * one.Memory
}

// Nodes returns how many nodes of the group t is enough for.
func (t Totals) Nodes(g *NodeGroup) int {
	one := totalsOf(g.Allocatable)
	return int(max(0, min(t.Cores/one.Cores, t.Memory/one.Memory, NoLimit)))
}
