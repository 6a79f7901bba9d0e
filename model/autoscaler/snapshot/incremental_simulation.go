package snapshot

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
)

// The search for a node rests on one property of Workload.Fit: putting a pod on a
// node never lets more pods fit anywhere.

// simulation is the pods that this iteration has put on nodes.
type simulation struct {
	equivalence equivalence
	// placements are in the order of placing. The first scheduled are those of SchedulePods.
	placements []placement
	scheduled  int
	// modified is the blocks whose hosts differ from their nodes.
	modified []*block
	// cursors is by the first workload of each equivalence group, and empty until one is used.
	cursors []cursor

	moving, simulated []kubeapi.Pods // buffers
}

// placement is pods on one node. Those of a node are a list, linked from the latest.
type placement struct {
	kubeapi.Pods
	block    *block
	place    int32
	previous int32 // like hosts.latest
}

// hosts is the nodes of a block with the simulated pods on them, by place.
type hosts struct {
	// open includes each node that can take a pod, and none that is unschedulable or removed.
	open     blocks.Set
	modified bool
	// mostFree is at least what any of them has free.
	mostFree kubeapi.Resources
	latest   [blocks.Size]int32 // 1 + an index into simulation.placements, or 0
	nodes    [blocks.Size]kubeapi.Host
}

// cursor is where a workload's pods look next, going backwards from the last node of
// its last pool. None of them fits on a node that it has passed.
type cursor struct {
	pools, blocks int32 // how many it has left behind, and entered in the current pool
	block         *block
	ahead         int32 // how many places of the block it has not passed
	// If counted is set, no more than room of the pods still fit.
	counted bool
	room    int64
}

func (s *Incremental) resetSimulation() {
	sim := &s.simulation
	for _, p := range sim.placements[:sim.scheduled] {
		n := p.block.nodes[p.place]
		n.Scheduled = kubeapi.Resources{}
		s.touchNode(n)
	}
	for _, b := range sim.modified {
		b.hostsReady = false
	}
	sim.placements, sim.scheduled, sim.modified, sim.cursors = sim.placements[:0], 0, sim.modified[:0], sim.cursors[:0]
	for i := range s.pools {
		if u := s.pools[i].uniform; u != nil {
			u.taken = 0
		}
	}
}

func (s *Incremental) hostsOf(b *block) *hosts {
	if !b.hostsReady {
		s.makeHosts(b)
	}
	return b.hosts
}

func (s *Incremental) makeHosts(b *block) {
	if b.hosts == nil {
		b.hosts = new(hosts)
	}
	h, p := b.hosts, b.pool
	allocatable := s.Shapes.Nodes[p.index]
	var open blocks.Set
	var mostFree kubeapi.Resources
	for place := range b.present.Places() {
		n, host := b.nodes[place], &h.nodes[place]
		host.Pool, host.Free = p.index, allocatable.Minus(1, n.Used)
		if n.Schedulable() && host.Free.Covers(p.leastRequest) {
			open.Add(n.ID)
			mostFree = mostFree.Max(host.Free)
		}
	}
	h.open, h.modified, h.mostFree, h.latest = open, false, mostFree, [blocks.Size]int32{}
	b.hostsReady = true
}

// modify is called before the block's hosts change.
func (sim *simulation) modify(b *block) {
	if !b.hosts.modified {
		b.hosts.modified, sim.modified = true, append(sim.modified, b)
	}
}

func (sim *simulation) cursorOf(workload int32) *cursor {
	if len(sim.cursors) == 0 {
		sim.cursors = append(sim.cursors, make([]cursor, len(sim.equivalence))...)
	}
	return &sim.cursors[sim.equivalence[workload]]
}

// SchedulePods implements [Snapshot].
func (s *Incremental) SchedulePods(pods kubeapi.Pods) int32 {
	sim, placed := &s.simulation, s.place(pods)
	for _, p := range sim.placements[sim.scheduled:] {
		n := p.block.nodes[p.place]
		n.Scheduled = n.Scheduled.Plus(p.Count, s.Shapes.Workloads[p.Workload].Request)
		s.touchNode(n)
		if u := p.block.pool.uniform; u != nil {
			u.taken += int64(p.Count)
		}
	}
	sim.scheduled = len(sim.placements)
	return placed
}

// place puts pods on hosts, and returns how many fit.
func (s *Incremental) place(pods kubeapi.Pods) int32 {
	sim, w := &s.simulation, &s.Shapes.Workloads[pods.Workload]
	at, left := sim.cursorOf(pods.Workload), pods.Count
	for left > 0 && (at.ahead != 0 || s.nextBlock(at, w)) {
		b, i := at.block, at.ahead-1
		h := b.hosts
		host, latest := &h.nodes[blocks.Place(i)], &h.latest[blocks.Place(i)]
		count := int32(0)
		if h.open.Has(i) && host.Free.Covers(w.Request) {
			count = w.Fit(host, left)
		}
		if count < left {
			at.ahead = i
		}
		if count == 0 {
			continue
		}
		sim.modify(b)
		sim.placements = append(sim.placements, placement{kubeapi.Pods{Workload: pods.Workload, Count: count}, b, i, *latest})
		host.Free, *latest = host.Free.Minus(count, w.Request), int32(len(sim.placements))
		if !host.Free.Covers(b.pool.leastRequest) {
			h.open.Remove(i)
		}
		left -= count
	}
	return pods.Count - left
}

// nextBlock moves the cursor on to a block that may have room, if one is left.
func (s *Incremental) nextBlock(at *cursor, w *kubeapi.Workload) bool {
	for ; int(at.pools) < len(w.Pools); at.pools, at.blocks = at.pools+1, 0 {
		list := s.pools[w.Pools[len(w.Pools)-1-int(at.pools)]].blocks
		for int(at.blocks) < len(list) {
			at.blocks++
			b := list[len(list)-int(at.blocks)]
			if h := s.hostsOf(b); h.open != 0 && h.mostFree.Covers(w.Request) {
				at.block, at.ahead = b, int32(h.open.Last()+1)
				return true
			}
		}
	}
	return false
}

// SimulateRemoval implements [Snapshot].
func (s *Incremental) SimulateRemoval(n *Node, persist bool) bool {
	if p := n.block.pool; p.uniform != nil {
		return p.uniform.remove(p.slotsLostWith(n), persist)
	}
	return s.movePods(n, persist)
}

func (s *Incremental) movePods(n *Node, persist bool) bool {
	sim, h := &s.simulation, s.hostsOf(n.block)
	sim.simulated = sim.simulated[:0]
	for i := h.latest[blocks.Place(n.ID)]; i > 0; i = sim.placements[i-1].previous {
		sim.simulated = append(sim.simulated, sim.placements[i-1].Pods)
	}
	sim.moving = sim.equivalence.podsToMove(sim.moving[:0], n, sim.simulated)
	for _, pods := range sim.moving {
		if at := sim.cursorOf(pods.Workload); at.counted && at.room-s.roomOn(h, n.ID, pods.Workload) < int64(pods.Count) {
			return false
		}
	}

	before, open := len(sim.placements), h.open
	sim.modify(n.block)
	h.open.Remove(n.ID)
	stuck := slices.IndexFunc(sim.moving, func(pods kubeapi.Pods) bool { return s.place(pods) < pods.Count })
	if stuck < 0 && persist {
		return true
	}

	h.open = open
	s.undoPlacements(before)
	for _, pods := range sim.moving {
		at := sim.cursorOf(pods.Workload)
		*at = cursor{counted: at.counted, room: at.room} // it may have passed nodes that have room again
	}
	if stuck >= 0 {
		s.countRoom(sim.moving[stuck].Workload)
	}
	return stuck < 0
}

// undoPlacements takes back all but the first so many.
func (s *Incremental) undoPlacements(keep int) {
	sim := &s.simulation
	for _, p := range slices.Backward(sim.placements[keep:]) {
		h := p.block.hosts
		h.nodes[p.place].Free = h.nodes[p.place].Free.Plus(p.Count, s.Shapes.Workloads[p.Workload].Request)
		h.latest[p.place] = p.previous
		h.open.Add(p.place)
	}
	sim.placements = sim.placements[:keep]
}

// countRoom notes how many of a workload's pods still fit. Without that bound every
// node of a full cluster would search all the others.
func (s *Incremental) countRoom(workload int32) {
	at := s.simulation.cursorOf(workload)
	at.counted, at.room = true, 0
	for _, pool := range s.Shapes.Workloads[workload].Pools {
		for _, b := range s.pools[pool].blocks {
			h := s.hostsOf(b)
			for place := range h.open.Places() {
				at.room += s.roomOn(h, int32(place), workload)
			}
		}
	}
}

func (s *Incremental) roomOn(h *hosts, id, workload int32) int64 {
	if !h.open.Has(id) {
		return 0
	}
	return int64(s.Shapes.Workloads[workload].Fit(&h.nodes[blocks.Place(id)], kubeapi.AnyNumber))
}
