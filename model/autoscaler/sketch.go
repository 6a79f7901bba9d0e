package autoscaler

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/internal/blocks"
	"github.com/azscalesim/azscalesim/internal/kubeapi"
)

// sketch stands for upstream's ClusterSnapshot: the iteration's nodes with pods
// put on them in thought. Each node's part of it is in the node itself.
//
// Upstream tries nodes in no fixed order; here a pod takes the last that has
// room. For pods of one size that changes no count, and as scale-down looks at
// the first nodes first, few pods are moved twice.
type sketch struct {
	packedAt uint64 // loop.changes when the pending pods were packed
	// clean says that the nodes hold those pods, and none that a drain would move.
	clean bool
	// unplaced is the pending pods that found no room.
	unplaced []kubeapi.Cohort
	// awaited is the groups whose placeholders took pods.
	awaited []int

	guests       []guest
	drawnOn      []*block
	cursors      []cursor // by workload
	placeholders []bins   // by group
	// kin holds, for each workload, the first whose pods are no different to place.
	kin []int32
}

// guest is pods put on a node. A node's guests are a list, linked from the last.
type guest struct {
	kubeapi.Pods
	host     *node
	previous int32 // as node.guests: 1 + an index into sketch.guests, or 0
}

// cursor is where a workload's pods look for room next, counted from the last
// pool and block: nodes only fill up.
type cursor struct {
	pool, block int
	passed      blocks.Set
	// room is an upper bound on how many of its pods still fit; negative if not known.
	room int64
}

// countUpcoming follows ClusterStateRegistry.GetUpcomingNodes.
func (l *loop) countUpcoming() {
	for i := range l.groups {
		g := &l.groups[i]
		g.salvo = 0
		upcoming := max(0, g.missing())
		if l.Settings.UpcomingNeedsRequest && (g.request.increase == 0 || g.backedOff(l.Engine.Now())) {
			upcoming = 0
		}
		if upcoming != g.upcoming {
			g.upcoming = upcoming
			l.changes++
		}
	}
}

// hidden reports whether a placeholder stands in for the node.
func (g *group) hidden(n *node) bool { return n.notStarted && g.upcoming > 0 }

// packPending follows upstream's pod list processors. It packs the unschedulable
// pods, and those of nodes being drained, on the nodes and the placeholders.
func (l *loop) packPending() {
	s := &l.sketch
	if s.packedAt == l.changes && !l.thorough {
		return
	}
	s.packedAt, s.clean = l.changes, false
	s.unplaced, s.awaited = s.unplaced[:0], s.awaited[:0]
	if len(l.pending.Cohorts) > 0 || len(l.deletions.draining) > 0 {
		l.drawSketch()
	}
}

func (l *loop) drawSketch() {
	s := &l.sketch
	if s.cursors == nil {
		s.cursors, s.placeholders = make([]cursor, len(l.Shapes.Workloads)), make([]bins, len(l.groups))
		l.scratch.needs = make([]int32, len(l.Shapes.Workloads))
	}
	s.clean, s.guests, s.unplaced, s.awaited = true, s.guests[:0], s.unplaced[:0], s.awaited[:0]
	s.wipe()
	for i := range s.cursors {
		s.cursors[i] = cursor{room: -1}
	}
	for i := range l.groups {
		g := &l.groups[i]
		s.placeholders[i] = s.placeholders[i][:0]
		if l.hasTemplate(g) {
			s.placeholders[i] = append(s.placeholders[i], bin{g.template(), int32(g.upcoming)})
		}
	}
	for _, cohort := range l.pending.Cohorts {
		if cohort.Unschedulable {
			s.unplaced = append(s.unplaced, cohort)
		}
	}
	for _, d := range l.deletions.draining {
		for _, pods := range l.drainedPods(d) {
			s.unplaced = append(s.unplaced, kubeapi.Cohort{Pods: pods, Created: longAgo, Cause: d.decision})
		}
	}
	// Large pods first, as in the estimate, so that they fit on the nodes that it asked for.
	slices.SortStableFunc(s.unplaced, func(a, b kubeapi.Cohort) int {
		first, second := l.Shapes.Workloads[b.Workload].Request, l.Shapes.Workloads[a.Workload].Request
		return cmp.Or(cmp.Compare(first.CPU, second.CPU), cmp.Compare(first.Memory, second.Memory))
	})
	for i := range s.unplaced {
		l.packCohort(&s.unplaced[i])
	}
	s.unplaced = slices.DeleteFunc(s.unplaced, func(c kubeapi.Cohort) bool { return c.Count == 0 })
}

// drawOn is called before the sketch changes a node of the block.
func (s *sketch) drawOn(b *block) {
	if !b.drawnOn {
		b.drawnOn, s.drawnOn = true, append(s.drawnOn, b)
		b.rankAgain()
	}
}

// wipe takes all that was drawn off the nodes.
func (s *sketch) wipe() {
	for _, b := range s.drawnOn {
		for n := range b.each(b.present) {
			n.wipe()
		}
		b.drawnOn = false
		b.rankAgain()
	}
	s.drawnOn = s.drawnOn[:0]
}

func (n *node) wipe() {
	b := n.block
	n.room, n.guests = b.group.size.Minus(1, n.Used), 0
	if n.Schedulable() && n.room.Covers(b.group.leastPod) {
		b.open.Add(n.ID)
	}
}

// drainedPods follows podlistprocessor.currentlyDrainedPods.
func (l *loop) drainedPods(d deletion) []kubeapi.Pods {
	switch n := l.groups[d.pool].find(d.id); {
	case n == nil || !l.Settings.DrainsNeedRoom:
		return nil
	case l.Settings.TerminatingPodsNeedRoom:
		return slices.Concat(n.Pods, n.Terminating)
	default:
		return n.Pods
	}
}

func (l *loop) packCohort(cohort *kubeapi.Cohort) {
	s, w := &l.sketch, &l.Shapes.Workloads[cohort.Workload]
	cohort.Count -= l.place(cohort.Pods)
	for _, pool := range w.Pools {
		if placed := s.placeholders[pool].pack(w.Request, cohort.Count); placed > 0 {
			cohort.Count -= placed
			s.awaited = append(s.awaited, pool)
		}
	}
}

// place puts pods on real nodes, and returns how many found room.
func (l *loop) place(pods kubeapi.Pods) (placed int32) {
	s, w := &l.sketch, &l.Shapes.Workloads[pods.Workload]
	at := &s.cursors[pods.Workload]
	for ; at.pool < len(w.Pools); at.pool, at.block = at.pool+1, 0 {
		g := &l.groups[w.Pools[len(w.Pools)-1-at.pool]]
		for ; at.block < len(g.blocks); at.block, at.passed = at.block+1, 0 {
			b := g.blocks[len(g.blocks)-1-at.block]
			for open := b.open &^ at.passed; open != 0 && b.mostRoom.Covers(w.Request); open &^= at.passed {
				n := &b.nodes[open.Last()]
				if n.room.Covers(w.Request) {
					placed += s.host(n, w, kubeapi.Pods{Workload: pods.Workload, Count: pods.Count - placed})
				}
				if placed == pods.Count {
					return placed
				}
				at.passed.Add(n.ID)
			}
		}
	}
	return placed
}

// host puts on a node as many of the pods as fit, and returns how many those are.
func (s *sketch) host(n *node, w *kubeapi.Workload, pods kubeapi.Pods) int32 {
	pods.Count = n.room.Takes(w.Request, pods.Count)
	s.drawOn(n.block)
	s.guests = append(s.guests, guest{pods, n, n.guests})
	n.room, n.guests = n.room.Minus(pods.Count, w.Request), int32(len(s.guests))
	if !n.room.Covers(n.block.group.leastPod) {
		n.block.open.Remove(n.ID)
	}
	return pods.Count
}

// vacate follows RemovalSimulator.SimulateNodeRemoval. If all of a node's pods
// fit elsewhere it reports true and, if keep is set, leaves them there and takes
// the node out of the sketch.
func (l *loop) vacate(n *node, keep bool) bool {
	if g := n.block.group; g.island != nil {
		return g.island.vacate(g.cost(n), keep)
	}
	s, moving := &l.sketch, l.podsOn(n)
	if slices.ContainsFunc(moving, func(pods kubeapi.Pods) bool { return l.lacksRoom(pods, n) }) {
		return false
	}
	cursors := l.scratch.cursors[:0]
	for _, pods := range moving {
		cursors = append(cursors, s.cursors[pods.Workload])
	}
	l.scratch.cursors = cursors
	guests, open := len(s.guests), n.block.open

	s.drawOn(n.block)
	n.block.open.Remove(n.ID)
	stuck := slices.IndexFunc(moving, func(pods kubeapi.Pods) bool { return l.place(pods) < pods.Count })
	if stuck < 0 && keep {
		return true
	}

	n.block.open = open
	l.dropGuests(guests)
	for i, pods := range moving {
		s.cursors[pods.Workload] = cursors[i]
	}
	if stuck >= 0 {
		l.countRoom(moving[stuck].Workload)
	}
	return stuck < 0
}

// podsOn returns all that a drain of the node would move. Pods of kindred
// workloads move as one, since a node may hold a pod of each of dozens.
func (l *loop) podsOn(n *node) []kubeapi.Pods {
	s, list := &l.sketch, l.scratch.pods[:0]
	add := func(pods kubeapi.Pods) {
		list = addPods(list, kubeapi.Pods{Workload: s.kin[pods.Workload], Count: pods.Count})
	}
	for _, pods := range n.Pods {
		add(pods)
	}
	for _, pods := range n.Terminating {
		add(pods)
	}
	for i := n.guests; i > 0; i = s.guests[i-1].previous {
		add(s.guests[i-1].Pods)
	}
	l.scratch.pods = list
	return list
}

// dropGuests takes back all but the first guests.
func (l *loop) dropGuests(kept int) {
	s := &l.sketch
	for _, g := range slices.Backward(s.guests[kept:]) {
		g.host.room, g.host.guests = g.host.room.Plus(g.Count, l.Shapes.Workloads[g.Workload].Request), g.previous
		g.host.block.open.Add(g.host.ID)
	}
	s.guests = s.guests[:kept]
}

// countRoom notes how many of a workload's pods still fit. Without that bound
// every node of a full cluster would search all the others.
func (l *loop) countRoom(workload int32) {
	w, room := &l.Shapes.Workloads[workload], int64(0)
	for _, pool := range w.Pools {
		for _, b := range l.groups[pool].blocks {
			for n := range b.each(b.open) {
				room += int64(n.room.Holds(w.Request))
			}
		}
	}
	l.sketch.cursors[workload].room = room
}

// lacksRoom reports whether the bound shows that a node's pods fit on no others.
func (l *loop) lacksRoom(pods kubeapi.Pods, own *node) bool {
	room := l.sketch.cursors[pods.Workload].room
	return room >= 0 && room-own.roomFor(&l.Shapes.Workloads[pods.Workload]) < int64(pods.Count)
}

func (n *node) roomFor(w *kubeapi.Workload) int64 {
	if !n.block.open.Has(n.ID) {
		return 0
	}
	return int64(n.room.Holds(w.Request))
}

// addPods adds to the entry of the same workload, if the list has one.
func addPods(list []kubeapi.Pods, more kubeapi.Pods) []kubeapi.Pods {
	for i := range list {
		if list[i].Workload == more.Workload {
			list[i].Count += more.Count
			return list
		}
	}
	return append(list, more)
}
