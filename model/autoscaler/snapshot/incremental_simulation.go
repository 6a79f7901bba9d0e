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
	drainSimulator
	// used says that there has been one since the last Update.
	used bool
	// placements are in the order of placing. The first scheduled are those of SchedulePods.
	placements []placement
	scheduled  int
	// modified is the blocks whose hosts differ from their nodes.
	modified []*block
	// cursors is by the first workload of each equivalence group.
	cursors []cursor

	simulated []kubeapi.Pods // a buffer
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
	latest   [blocks.Size]int32        // 1 + an index into simulation.placements, or 0
	nodes    [blocks.Size]kubeapi.Host // only the schedulable ones mean anything
}

// cursor is where a workload's pods look next, going backwards from the last node of
// its last pool. None of them fits on a node that it has passed.
type cursor struct {
	pools, blocks int32 // how many it has left behind, and entered in the current pool
	block         *block
	ahead         blocks.Set // the nodes of the block that it has not passed
	// If counted is set, no more than room of the pods still fit.
	counted bool
	room    int64
}

func (s *Incremental) resetSimulation() {
	sim := &s.simulation
	sim.used = false
	for _, p := range sim.placements[:sim.scheduled] {
		p.block.nodes[p.place].setScheduled(kubeapi.Resources{})
	}
	for _, b := range sim.modified {
		*b.hosts = *b.unmodified
	}
	sim.placements, sim.scheduled, sim.modified = sim.placements[:0], 0, sim.modified[:0]
	for _, u := range s.uniform {
		u.taken = 0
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
	for place := range b.schedulable.Places() {
		n, host := b.nodes[place], &h.nodes[place]
		host.Pool, host.Free = p.index, allocatable.Minus(1, n.Used)
		if host.Free.Covers(p.leastRequest) {
			open.Add(n.ID)
			mostFree = mostFree.Max(host.Free)
		}
	}
	h.open, h.modified, h.mostFree, h.latest = open, false, mostFree, [blocks.Size]int32{}
	b.hostsReady = true
}

// modify is called before the block's hosts first change in an iteration.
func (sim *simulation) modify(b *block) {
	if b.unmodified == nil {
		b.unmodified = new(hosts)
	}
	if !b.unmodifiedReady {
		*b.unmodified, b.unmodifiedReady = *b.hosts, true
	}
	b.hosts.modified, sim.modified = true, append(sim.modified, b)
}

// begin is called before any pod is placed.
func (sim *simulation) begin() {
	if !sim.used {
		sim.used = true
		clear(sim.cursors)
	}
}

// SchedulePods implements [Snapshot].
func (s *Incremental) SchedulePods(pods kubeapi.Pods) int32 {
	sim := &s.simulation
	sim.begin()
	placed := s.place(&sim.cursors[sim.equivalence[pods.Workload]], pods)
	for _, p := range sim.placements[sim.scheduled:] {
		n := p.block.nodes[p.place]
		n.setScheduled(n.Scheduled.Plus(p.Count, s.Shapes.Workloads[p.Workload].Request))
		if u := p.block.pool.uniform; u != nil {
			u.taken += int64(p.Count)
		}
	}
	sim.scheduled = len(sim.placements)
	return placed
}

// setScheduled leaves the revision alone, as most iterations schedule the same pods on the
// same nodes as the last. Steps compare the placements instead.
func (n *Node) setScheduled(requests kubeapi.Resources) {
	n.Scheduled = requests
	n.block.reclassify(blocks.Of(n.ID))
}

// place puts pods on hosts, and returns how many fit.
func (s *Incremental) place(at *cursor, pods kubeapi.Pods) int32 {
	sim, w := &s.simulation, &s.Shapes.Workloads[pods.Workload]
	left := pods.Count
	for left > 0 && (at.ahead != 0 || s.nextBlock(at, w)) {
		b, h := at.block, at.block.hosts
		ahead := at.ahead & h.open
		for ahead != 0 && !h.nodes[blocks.Place(int32(ahead.Last()))].Free.Covers(w.Request) {
			ahead.Remove(int32(ahead.Last()))
		}
		if at.ahead = ahead; ahead == 0 {
			continue
		}
		i := int32(ahead.Last())
		host, latest := &h.nodes[blocks.Place(i)], &h.latest[blocks.Place(i)]
		count := w.Fit(host, left)
		if count < left {
			at.ahead.Remove(i)
		}
		if count == 0 {
			continue
		}
		if !h.modified {
			sim.modify(b)
		}
		placed := kubeapi.Pods{Workload: pods.Workload, Count: count}
		sim.placements = append(sim.placements, placement{placed, b, i, *latest})
		free := host.Free.Minus(count, w.Request)
		host.Free, *latest = free, int32(len(sim.placements))
		if !free.Covers(b.pool.leastRequest) {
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
			if b.schedulable == 0 || b.pool.uniform != nil && b.freeSlots == 0 {
				continue
			}
			if h := s.hostsOf(b); h.open != 0 && h.mostFree.Covers(w.Request) {
				at.block, at.ahead = b, h.open
				return true
			}
		}
	}
	return false
}

// simulateRemovals adds some nodes of a block to r.
func (s *Incremental) simulateRemovals(b *block, nodes blocks.Set, limit int64, persist bool, r *Removals) {
	if nodes == 0 {
		return
	}
	uniform, count := b.pool.uniform, int64(nodes.Len())
	if uniform != nil && r.Removable+count <= limit && uniform.remove(b.slotsLostWith(nodes), persist) {
		r.Removable += count
		return
	}
	for place := range nodes.Places() {
		switch n := b.nodes[place]; {
		case r.Removable >= limit:
			r.FirstUntried = n
			return
		case uniform != nil && uniform.remove(b.slotsLostWith(blocks.Of(n.ID)), persist):
			r.Removable++
		case uniform == nil && s.simulateRemoval(n, persist):
			r.Removable++
		default:
			r.Unremovable = append(r.Unremovable, n)
		}
	}
}

func (s *Incremental) simulateRemoval(n *Node, persist bool) bool {
	sim, h := &s.simulation, s.hostsOf(n.block)
	sim.simulated = sim.simulated[:0]
	for i := h.latest[blocks.Place(n.ID)]; i > 0; i = sim.placements[i-1].previous {
		sim.simulated = append(sim.simulated, sim.placements[i-1].Pods)
	}
	if !h.modified {
		sim.modify(n.block)
	}
	before, open := len(sim.placements), h.open
	h.open.Remove(n.ID)
	const none = -1
	unplaced := int32(none) // the workload that searched in vain
	allFit := sim.mayBeDrained(n, sim.simulated, func(pods kubeapi.Pods) bool {
		at := &sim.cursors[pods.Workload]
		if at.counted && at.room-s.roomOn(h, open, n.ID, pods.Workload) < int64(pods.Count) {
			return false
		}
		if s.place(at, pods) < pods.Count {
			unplaced = pods.Workload
		}
		return unplaced == none
	})
	if allFit && persist {
		return true
	}

	h.open = open
	for _, p := range sim.placements[before:] {
		sim.cursors[p.Workload].rewind()
	}
	s.undoPlacements(before)
	if unplaced != none {
		sim.cursors[unplaced].rewind()
		s.countRoom(unplaced)
	}
	return allFit
}

// rewind is for a cursor that may have passed nodes which have room again.
func (c *cursor) rewind() { *c = cursor{counted: c.counted, room: c.room} }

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
	at := &s.simulation.cursors[workload]
	at.counted, at.room = true, 0
	for _, pool := range s.Shapes.Workloads[workload].Pools {
		for _, b := range s.pools[pool].blocks {
			h := s.hostsOf(b)
			for place := range h.open.Places() {
				at.room += s.roomOn(h, h.open, int32(place), workload)
			}
		}
	}
}

func (s *Incremental) roomOn(h *hosts, open blocks.Set, id, workload int32) int64 {
	if !open.Has(id) {
		return 0
	}
	return int64(s.Shapes.Workloads[workload].Fit(&h.nodes[blocks.Place(id)], kubeapi.AnyNumber))
}
