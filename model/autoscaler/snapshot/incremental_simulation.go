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
	simulator
	// used says that there has been one since the last Update, and draining that it has come to the drains.
	used, draining bool
	// placements are in the order of placing. The first scheduled are those of SchedulePods.
	placements []placement
	scheduled  int
	// modified is the blocks whose hosts differ from their nodes.
	modified []*block
	// cursors is by the first workload of each equivalence group.
	cursors []cursor
	// zoneCursors is by workload, for those that spread.
	zoneCursors [][kubeapi.Zones]cursor

	// The rest is about the drain that is being simulated, of the node leaving. saved has each
	// cursor as it was before it moved.
	leaving   *Node
	wasOpen   bool
	saved     []savedCursor
	simulated []kubeapi.Pods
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
	latest   [blocks.Size]int32             // 1 + an index into simulation.placements, or 0
	free     [blocks.Size]kubeapi.Resources // only the schedulable ones mean anything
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

// savedCursor is a cursor's search for pods of a workload in some zones, and where it began.
type savedCursor struct {
	at       *cursor
	was      cursor
	workload int32
	zones    kubeapi.ZoneSet
	inVain   bool
}

func (s *Incremental) resetSimulation() {
	sim := &s.simulation
	sim.used, sim.draining = false, false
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
	shape := &s.Shapes.Pools[p.index]
	var open blocks.Set
	var mostFree kubeapi.Resources
	for place := range b.schedulable.Places() {
		free := shape.FreeOn(&b.nodes[place].Node)
		if h.free[place] = free; free.Covers(p.leastRequest) {
			open.Add(int32(place))
			mostFree = mostFree.Max(free)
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
		clear(sim.zoneCursors)
	}
}

// SchedulePods implements [Snapshot].
func (s *Incremental) SchedulePods(pods kubeapi.Pods) int32 {
	sim := &s.simulation
	sim.begin()
	sim.moves = sim.moves[:0]
	placed := sim.schedule(pods, false)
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

// Spread implements [Snapshot].
func (s *Incremental) Spread(workload int32) *kubeapi.Spread { return &s.simulation.spreads[workload] }

// setScheduled leaves the revision alone, as most iterations schedule the same pods on the
// same nodes as the last. Steps compare the placements instead.
func (n *Node) setScheduled(requests kubeapi.Resources) {
	n.Scheduled = requests
	n.block.reclassify(blocks.Of(n.ID))
}

func (s *Incremental) place(pods kubeapi.Pods, zones kubeapi.ZoneSet, all bool) int32 {
	sim, w := &s.simulation, &s.Shapes.Workloads[pods.Workload]
	at := &sim.cursors[sim.equivalence[pods.Workload]]
	if w.SpreadZones {
		at = &sim.zoneCursors[pods.Workload][zones.First()]
	}
	if sim.leaving == nil {
		return s.advance(at, pods, zones)
	}
	if at.counted {
		room, n := at.room, sim.leaving
		if sim.wasOpen && zones.Has(n.Zone) && slices.Contains(w.Pools, n.Pool) {
			room -= s.roomOn(n.block, blocks.Place(n.ID), pods.Workload)
		}
		if room <= 0 || all && room < int64(pods.Count) {
			return 0
		}
	}
	was := *at
	placed := s.advance(at, pods, zones)
	if inVain := placed < pods.Count; inVain || at.ahead != was.ahead || at.block != was.block {
		sim.saved = append(sim.saved, savedCursor{at, was, pods.Workload, zones, inVain})
	}
	return placed
}

// advance puts pods on the hosts that the cursor has not passed, and returns how many fit.
func (s *Incremental) advance(at *cursor, pods kubeapi.Pods, zones kubeapi.ZoneSet) int32 {
	sim, w := &s.simulation, &s.Shapes.Workloads[pods.Workload]
	left := pods.Count
	for left > 0 && (at.ahead != 0 || s.nextBlock(at, w, zones)) {
		b, h := at.block, at.block.hosts
		ahead := at.ahead & h.open
		for ahead != 0 && !h.free[blocks.Place(int32(ahead.Last()))].Covers(w.Request) {
			ahead.Remove(int32(ahead.Last()))
		}
		if at.ahead = ahead; ahead == 0 {
			continue
		}
		i := int32(ahead.Last())
		free, latest := &h.free[blocks.Place(i)], &h.latest[blocks.Place(i)]
		count := w.Fit(*free, left)
		if w.OnePerNode && s.holds(b, int(i), pods.Workload) {
			count = 0
		}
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
		*free, *latest = free.Minus(count, w.Request), int32(len(sim.placements))
		if !free.Covers(b.pool.leastRequest) {
			h.open.Remove(i)
		}
		left -= count
	}
	return pods.Count - left
}

// holds reports whether a host has a pod of the workload, real or simulated.
func (s *Incremental) holds(b *block, place int, workload int32) bool {
	placements := s.simulation.placements
	for i := b.hosts.latest[place]; i > 0; i = placements[i-1].previous {
		if placements[i-1].Workload == workload {
			return true
		}
	}
	return b.nodes[place].Has(workload)
}

// nextBlock moves the cursor on to a block that may have room, if one is left.
func (s *Incremental) nextBlock(at *cursor, w *kubeapi.Workload, zones kubeapi.ZoneSet) bool {
	for ; int(at.pools) < len(w.Pools); at.pools, at.blocks = at.pools+1, 0 {
		list := s.pools[w.Pools[len(w.Pools)-1-int(at.pools)]].blocks
		for int(at.blocks) < len(list) {
			at.blocks++
			b := list[len(list)-int(at.blocks)]
			if b.schedulable == 0 || b.pool.uniform != nil && b.freeSlots == 0 {
				continue
			}
			if h := s.hostsOf(b); h.open != 0 && h.mostFree.Covers(w.Request) {
				at.block, at.ahead = b, h.open&b.in(zones)
				return true
			}
		}
	}
	return false
}

// in returns the block's nodes that are in one of the zones.
func (b *block) in(zones kubeapi.ZoneSet) (nodes blocks.Set) {
	if zones == kubeapi.AnyZone {
		return b.present
	}
	for zone := range zones.All() {
		nodes |= b.inZone[zone]
	}
	return nodes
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
		case uniform != nil:
			r.add(Verdict{Node: n, HasPlace: uniform.remove(b.slotsLostWith(blocks.Of(n.ID)), persist)})
		default:
			r.add(s.simulateRemoval(n, persist))
		}
	}
}

func (s *Incremental) simulateRemoval(n *Node, persist bool) Verdict {
	sim, h := &s.simulation, s.hostsOf(n.block)
	sim.simulated = sim.simulated[:0]
	for i := h.latest[blocks.Place(n.ID)]; i > 0; i = sim.placements[i-1].previous {
		sim.simulated = append(sim.simulated, sim.placements[i-1].Pods)
	}
	if !h.modified {
		sim.modify(n.block)
	}
	before, open := len(sim.placements), h.open
	sim.leaving, sim.wasOpen, sim.saved = n, open.Has(n.ID), sim.saved[:0]
	h.open.Remove(n.ID)
	verdict := sim.mayBeDrained(n, sim.simulated, persist)
	sim.leaving = nil
	if verdict.Removable() && persist {
		return verdict
	}

	h.open = open
	s.undoPlacements(before)
	for _, saved := range slices.Backward(sim.saved) {
		*saved.at = saved.was
	}
	for _, saved := range sim.saved {
		if saved.inVain {
			s.countRoom(saved)
		}
	}
	return verdict
}

// undoPlacements takes back all but the first so many.
func (s *Incremental) undoPlacements(keep int) {
	sim := &s.simulation
	for _, p := range slices.Backward(sim.placements[keep:]) {
		h := p.block.hosts
		h.free[p.place] = h.free[p.place].Plus(p.Count, s.Shapes.Workloads[p.Workload].Request)
		h.latest[p.place] = p.previous
		h.open.Add(p.place)
	}
	sim.placements = sim.placements[:keep]
}

// countRoom notes how many pods a search can still place. Without that bound every
// node of a full cluster would search all the others.
func (s *Incremental) countRoom(search savedCursor) {
	search.at.counted, search.at.room = true, 0
	w, rest := &s.Shapes.Workloads[search.workload], *search.at
	for ; rest.ahead != 0 || s.nextBlock(&rest, w, search.zones); rest.ahead = 0 {
		for place := range (rest.ahead & rest.block.hosts.open).Places() {
			search.at.room += s.roomOn(rest.block, place, search.workload)
		}
	}
}

func (s *Incremental) roomOn(b *block, place int, workload int32) int64 {
	w := &s.Shapes.Workloads[workload]
	if w.OnePerNode && s.holds(b, place, workload) {
		return 0
	}
	return int64(w.Fit(b.hosts.free[place], kubeapi.AnyNumber))
}
