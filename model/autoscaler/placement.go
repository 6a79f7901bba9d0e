package autoscaler

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
)

// guest is pods put on a node. A node's guests are a list, linked from the last.
type guest struct {
	kubeapi.Pods
	block    *block
	place    int32
	previous int32 // as sheet.lastGuest
}

// cursor is where a workload's pods look for room next, from the last pool and
// node backwards: nodes only fill up.
type cursor struct {
	pools, blocks int32 // how many it has left behind, and entered in the current pool
	block         *block
	ahead         int32 // how many places of the block it has not passed
	// room is an upper bound on how many of its pods still fit; negative if not known.
	room int64
}

// place puts pods on real nodes, and returns how many found room.
func (l *loop) place(pods kubeapi.Pods) int32 {
	s, w := &l.sketch, &l.Shapes.Workloads[pods.Workload]
	at, left := &s.cursors[pods.Workload], pods.Count
	for left > 0 && (at.ahead != 0 || l.nextBlock(at, w)) {
		b, i := at.block, at.ahead-1
		room, lastGuest := &b.drawn.room[blocks.Place(i)], &b.drawn.lastGuest[blocks.Place(i)]
		if !b.drawn.open.Has(i) || !room.Covers(w.Request) {
			at.ahead = i
			continue
		}
		count := room.Takes(w.Request, left)
		s.drawOn(b)
		s.guests = append(s.guests, guest{kubeapi.Pods{Workload: pods.Workload, Count: count}, b, i, *lastGuest})
		*room, *lastGuest = room.Minus(count, w.Request), int32(len(s.guests))
		if !room.Covers(b.group.leastPod) {
			b.drawn.open.Remove(i)
		}
		left -= count
	}
	return pods.Count - left
}

// nextBlock moves the cursor on to a block that may have room, if one is left.
func (l *loop) nextBlock(at *cursor, w *kubeapi.Workload) bool {
	for ; int(at.pools) < len(w.Pools); at.pools, at.blocks = at.pools+1, 0 {
		list := l.groups[w.Pools[len(w.Pools)-1-int(at.pools)]].blocks
		for int(at.blocks) < len(list) {
			at.blocks++
			if b := list[len(list)-int(at.blocks)]; b.drawn.open != 0 && b.mostRoom.Covers(w.Request) {
				at.block, at.ahead = b, int32(b.drawn.open.Last()+1)
				return true
			}
		}
	}
	return false
}

// vacate follows RemovalSimulator.SimulateNodeRemoval. If all of a node's pods
// fit elsewhere it reports true and, if keep is set, leaves them there and takes
// the node out of the sketch.
func (l *loop) vacate(n *node, keep bool) bool {
	b := n.block
	if g := b.group; g.island != nil {
		return g.island.vacate(g.cost(n), keep)
	}
	s, moving := &l.sketch, l.podsOn(n)
	for _, pods := range moving {
		if room := s.cursors[pods.Workload].room; room >= 0 && room-n.roomFor(&l.Shapes.Workloads[pods.Workload]) < int64(pods.Count) {
			return false
		}
	}
	guests, open := len(s.guests), b.drawn.open

	s.drawOn(b)
	b.drawn.open.Remove(n.ID)
	stuck := slices.IndexFunc(moving, func(pods kubeapi.Pods) bool { return l.place(pods) < pods.Count })
	if stuck < 0 && keep {
		return true
	}

	b.drawn.open = open
	l.dropGuests(guests)
	for _, pods := range moving {
		at := &s.cursors[pods.Workload]
		*at = cursor{room: at.room} // it may have passed nodes that have room again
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
	for i := n.lastGuest(); i > 0; i = s.guests[i-1].previous {
		add(s.guests[i-1].Pods)
	}
	l.scratch.pods = list
	return list
}

// dropGuests takes back all but the first guests.
func (l *loop) dropGuests(kept int) {
	s := &l.sketch
	for _, g := range slices.Backward(s.guests[kept:]) {
		host := &g.block.drawn
		host.room[g.place] = host.room[g.place].Plus(g.Count, l.Shapes.Workloads[g.Workload].Request)
		host.lastGuest[g.place] = g.previous
		host.open.Add(g.place)
	}
	s.guests = s.guests[:kept]
}

// countRoom notes how many of a workload's pods still fit. Without that bound
// every node of a full cluster would search all the others.
func (l *loop) countRoom(workload int32) {
	w, room := &l.Shapes.Workloads[workload], int64(0)
	for _, pool := range w.Pools {
		for _, b := range l.groups[pool].blocks {
			for i := range b.drawn.open.Places() {
				room += int64(b.drawn.room[i].Holds(w.Request))
			}
		}
	}
	l.sketch.cursors[workload].room = room
}

func (n *node) roomFor(w *kubeapi.Workload) int64 {
	if !n.block.drawn.open.Has(n.ID) {
		return 0
	}
	return int64(n.room().Holds(w.Request))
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
