package fit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

// keep stands for the replicas that a workload has already.
const keep = -1 << 30

// room is how many pods the pool's nodes can take now.
func (d *driver) room(pool int) int {
	state := d.state(pool)
	return max(0, int(state.ReadyNodes-state.TaintedNodes))
}

func (d *driver) scale(pool, replicas int, note string) {
	const most = 200_000
	if replicas == keep {
		return
	}
	if replicas = min(max(0, replicas), most); replicas != d.replicas[pool] {
		d.replicas[pool] = replicas
		d.add(scenarios.Event{Do: scenarios.DoScale, Replicas: replicas}, pool, note)
	}
}

// planPending plans for what the log says of pods that wait.
func (d *driver) planPending() {
	explained := map[int]bool{}
	for pool := range d.pools {
		previous := -1
		for _, g := range d.pools[pool].increases {
			if g.loop > previous && !g.toMin {
				first := d.arrival(g.loop, previous)
				for i := first; i <= g.loop; i++ {
					explained[i] = true
				}
				d.planIncrease(pool, g, first)
			}
			previous = g.loop
		}
	}
	for i := range d.loops {
		if l := &d.loops[i]; !explained[i] && (l.woken || l.tooNew || l.pods > 0 && (i == 0 || !d.loops[i-1].tooNew && d.loops[i-1].pods == 0) || l.awaits && (i == 0 || !d.loops[i-1].waiting())) {
			d.planPendingWithoutScaleUp(i)
		}
		if i >= 2 && d.loops[i-2].waiting() && d.loops[i].complete && !d.loops[i-1].waiting() && !d.loops[i].waiting() {
			d.planNoneWaits(d.loops[i].at)
		}
	}
}

// arrival returns the loop that first saw the pods of a scale-up, after the given one.
func (e *evidence) arrival(scaleUp, after int) int {
	i := scaleUp
	for i-1 > after && !e.loops[i].woken && e.loops[i].pods > 0 && e.loops[i-1].pods == e.loops[i].pods {
		i--
	}
	switch {
	case i == 0 || e.loops[i].woken:
		return i
	case i-1 > after && e.loops[i-1].tooNew:
		return i - 1
	case e.loops[i-1].pods > e.loops[i].pods: // those left over from more
		return scaleUp
	}
	return i
}

// madeAt returns when the pods were made that a loop is the first to see.
func (t *trial) madeAt(i int) time.Duration {
	l := &t.loops[i]
	switch {
	case l.woken || l.tooNew:
		return l.at
	case t.settings.Flags.FrequentLoops && i > 0:
		return t.loops[i-1].at // at any other time they would wake the loop
	}
	return l.at - min(3*time.Second, t.period()) - t.settings.Flags.NewPodScaleUpDelay
}

func (d *driver) planIncrease(pool int, g increase, first int) {
	awaits := g.awaits || slices.ContainsFunc(d.loops[first:g.loop], func(l loop) bool { return l.awaits })
	d.at(d.madeAt(first), func() {
		state, asked := d.state(pool), g.to-g.from
		// Pods that fit on nodes which the autoscaler expects come on top of those that it asks nodes for.
		alone, present := asked+d.room(pool), int(state.ReadyNodes)
		if !d.settings.HasInstanceLooksUp || d.settings.HasInstanceSeesDeleting {
			present = d.room(pool)
		}
		likely := alone + max(0, g.from-present-d.unready[pool])
		other := alone
		if !awaits && d.explicit {
			likely, other = other, likely
		}
		if g.to == g.max {
			likely = max(likely, d.replicas[pool])
		}
		tainted := int(state.TaintedNodes)
		replicas := pick(d.trial, question{"pods", pool, g.at}, likely, keep, other, likely-1, likely+1, likely-2, likely+2, likely-tainted, likely+tainted, likely-3, likely+3)
		d.scale(pool, replicas, fmt.Sprintf("From the log: pods wait, and at %s it scales up from %d to %d.", d.clock(g.at), g.from, g.to))
	})
}

// planPendingWithoutScaleUp is for pods that come and get no scale-up of their own.
func (d *driver) planPendingWithoutScaleUp(i int) {
	at := d.loops[i].at
	for pool := range d.pools[:min(len(d.pools), 20)] {
		d.at(d.madeAt(i), func() {
			size := int(d.state(pool).CurSize)
			more := max(d.replicas[pool], d.room(pool)) + 1
			likely := keep
			if size >= d.s.Pools[pool].Max && d.replicas[pool] <= size-d.unready[pool] && len(d.pools) == 1 {
				likely = max(more, size-d.unready[pool]+1)
			}
			d.scale(pool, pick(d.trial, question{"more pods", pool, at}, likely, keep, more, max(more, size+1)),
				fmt.Sprintf("Guess: pods wait at %s, but no scale-up shows for how many nodes.", d.clock(at)))
		})
	}
}

func (d *driver) planNoneWaits(at time.Duration) {
	d.at(at, func() {
		for pool := range d.pools {
			if room := d.room(pool); d.replicas[pool] > room {
				d.scale(pool, pick(d.trial, question{"fewer pods", pool, at}, room, keep), fmt.Sprintf("From the log: at %s no pod waits any more.", d.clock(at)))
			}
		}
	})
}

// An unneededNode is one unneededSpan, and what the log says of its node.
type unneededNode struct {
	unneededSpan
	// removed is when a scale-down first took the node in this span.
	removed time.Duration
	// tainted says that an earlier one had taken it, so that it held no pod all along.
	tainted bool
}

func (c *activity) unneededNodes(p *poolActivity) []unneededNode {
	removals := map[int][]time.Duration{}
	for _, r := range p.removals {
		removals[r.VM] = append(removals[r.VM], r.At)
	}
	var unneededNodes []unneededNode
	for _, s := range c.unneededSpans(p) {
		st, times := unneededNode{unneededSpan: s, removed: forever}, removals[s.node]
		i, _ := slices.BinarySearch(times, s.from)
		if i < len(times) && times[i] < s.until {
			st.removed = times[i]
		}
		if i > 0 {
			j, _ := slices.BinarySearchFunc(p.deletes, times[i-1], func(c call, at time.Duration) int { return cmp.Compare(c.at, at) })
			st.tainted = j < len(p.deletes) && p.deletes[j].ending != refused
		}
		unneededNodes = append(unneededNodes, st)
	}
	return unneededNodes
}

// An unneededChange is a loop in which nodes become unneeded, or needed again.
type unneededChange struct {
	at          time.Duration
	begin, ends []*unneededNode
}

func unneededChanges(unneededNodes []unneededNode) []unneededChange {
	byTime := map[time.Duration]unneededChange{}
	for i := range unneededNodes {
		if s := &unneededNodes[i]; !s.tainted {
			t := byTime[s.from]
			t.at, t.begin = s.from, append(t.begin, s)
			byTime[s.from] = t
			t = byTime[s.until]
			t.at, t.ends = s.until, append(t.ends, s)
			byTime[s.until] = t
		}
	}
	delete(byTime, forever)
	var changes []unneededChange
	for _, t := range byTime {
		changes = append(changes, t)
	}
	slices.SortFunc(changes, func(a, b unneededChange) int { return cmp.Compare(a.at, b.at) })
	return changes
}

// planUnneeded empties as many nodes as the log finds unneeded, unless they are NotReady.
func (d *driver) planUnneeded(pool int) {
	unready := map[int]int32{} // the replay's ids for the log's nodes
	empty := 0
	for _, t := range d.changes[pool] {
		var recovered []int32
		removed, returned := false, false
		for _, s := range t.ends {
			id, wasUnready := unready[s.node]
			switch {
			case !wasUnready:
				empty, removed, returned = empty-1, removed || s.removed != forever, true
			case s.removed == forever:
				recovered = append(recovered, id)
			default:
				d.at(s.removed+d.s.Azure.DeleteTime.Max, func() { d.unready[pool] = max(0, d.unready[pool]-1) })
			}
		}
		d.planReady(pool, t.at, recovered)
		begun := slices.DeleteFunc(slices.Clone(t.begin), func(s *unneededNode) bool {
			_, was := unready[s.node]
			return was
		})
		if len(begun) > 0 && d.planNotReady(pool, t.at, begun, unready) {
			begun = nil
		}
		if empty += len(begun); len(begun) > 0 || returned && !removed {
			d.planEmpty(pool, t.at, empty, len(begun) > 0)
		}
	}
}

func (d *driver) planEmpty(pool int, at time.Duration, empty int, rose bool) {
	d.at(at, func() {
		likely := d.room(pool) - empty
		options := []int{likely, keep, likely - 1, likely + 1}
		// At its minimum a pool has no unneeded nodes, whatever the demand.
		if !rose && (int(d.state(pool).CurSize) <= d.s.Pools[pool].Min || likely < d.replicas[pool]) {
			options = []int{keep, likely}
		}
		d.scale(pool, pick(d.trial, question{"empty", pool, at}, options...), fmt.Sprintf("From the log: at %s, unneeded nodes: %d.", d.clock(at), empty))
	})
}

// planNotReady takes nodes that turn unneeded while pods wait for their pool to be NotReady.
func (d *driver) planNotReady(pool int, at time.Duration, begun []*unneededNode, unready map[int]int32) bool {
	p, i := &d.pools[pool], min(d.loopAt(at), len(d.loops)-1)
	if i < 0 {
		return false
	}
	grew := slices.IndexFunc(p.increases, func(g increase) bool { return i-2 <= g.loop && g.loop <= i+1 })
	likely := d.loops[i].waiting() && (len(d.pools) == 1 || grew >= 0)
	if !pick(d.trial, question{"not ready", pool, at}, likely, !likely) {
		return false
	}
	when := at
	if grew >= 0 {
		g := p.increases[grew]
		when = min(at, d.madeAt(d.arrival(g.loop, max(-1, g.loop-3))))
	}
	var ids []int32
	for _, s := range begun {
		unready[s.node] = int32(len(unready)) // the oldest, as those have pods
		ids = append(ids, unready[s.node])
	}
	d.at(when, func() {
		d.unready[pool] += len(ids)
		d.add(scenarios.Event{Do: scenarios.DoNotReady, IDs: ids}, pool, fmt.Sprintf("Guess: the nodes that turn unneeded at %s are NotReady.", d.clock(at)))
	})
	return true
}

func (d *driver) planReady(pool int, at time.Duration, ids []int32) {
	if len(ids) == 0 || !pick(d.trial, question{"ready", pool, at}, true, false) {
		return
	}
	d.at(at, func() {
		d.unready[pool] = max(0, d.unready[pool]-len(ids))
		d.add(scenarios.Event{Do: scenarios.DoReady, IDs: ids}, pool, fmt.Sprintf("Guess: they are no longer unneeded at %s, so they are Ready again.", d.clock(at)))
	})
}
