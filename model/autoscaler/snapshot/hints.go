package snapshot

import "github.com/azscalesim/azscalesim/sim"

// hints choose the nodes for simulated pods. Without luck that is the last with room. Upstream puts each
// pod on any node, and on the same one for as long as it goes on placing that pod (scheduling.Hints).
type hints struct {
	// first is nil without luck. Each iteration draws from a copy of it.
	first  *sim.Rand
	random sim.Rand
	// keep says that this iteration has placed pods that the next will place again.
	keep bool
	// leftOver says that it could not place all, so that the next may well place others.
	leftOver bool
}

// begin starts an iteration.
func (h *hints) begin(e *sim.Engine) {
	if !h.keep || h.leftOver {
		h.first = e.Fork()
	}
	if h.keep, h.leftOver = false, false; h.first != nil {
		h.random = *h.first
	}
}

// next returns which of the nodes to try, and for how many of the pods.
func (h *hints) next(nodes int, pods int32) (int, int32) {
	if h.keep = true; h.first == nil {
		return nodes - 1, pods
	}
	return int(h.random.Int64N(int64(nodes))), 1
}
