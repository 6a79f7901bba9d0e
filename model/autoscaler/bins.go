package autoscaler

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
)

// bins are nodes that do not exist yet. Like ones are kept together, so that
// packing a thousand costs no more than packing one.
type bins []bin

type bin struct {
	room  kubeapi.Resources
	nodes int32
}

// pack puts up to n pods on the first nodes that have room, and returns how many it placed.
func (b *bins) pack(request kubeapi.Resources, n int32) int32 {
	left := n
	for i := 0; i < len(*b) && left > 0; i++ {
		run := (*b)[i]
		each := min(run.room.Holds(request), left)
		if each == 0 {
			continue
		}
		filled := min(run.nodes, left/each)
		(*b)[i] = bin{run.room.Minus(each, request), filled}
		if filled < run.nodes {
			*b = slices.Insert(*b, i+1, bin{run.room, run.nodes - filled})
		}
		left -= filled * each
	}
	return n - left
}
