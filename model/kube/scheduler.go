package kube

import (
	"math"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// scheduler runs twice a second, before and after the controllers act, but
// only if something changed.
type scheduler struct {
	due  bool
	run  func()        // Cluster.schedule, bound once
	full []noRoomBelow // by pool
	// lowestPriority is that of the workloads. Pods that have it can preempt none.
	lowestPriority int32
}

// noRoomBelow remembers that a pool's nodes below some ID had no room for a request.
// While they stay as they are, they have none for a larger one either.
type noRoomBelow struct {
	request kubeapi.Resources
	below   int32
}

// cursor is a place in the nodes of a workload's pools. Within one pass nodes
// only fill up, so no pod needs to look before it.
type cursor struct{ pool, node int }

// spread is a workload's pods by zone, and a cursor for each zone.
type spread struct {
	kubeapi.Spread
	cursors [kubeapi.Zones]cursor
	skewed  []history.Ref // by pool, the open spans of recordSkew
}

func (c *Cluster) wakeScheduler() {
	if c.scheduler.due || len(c.pending.Cohorts) == 0 {
		return
	}
	c.scheduler.due = true
	if now := c.engine.Now(); now == tick.Floor(now) && c.engine.Phase() < tick.Scheduler {
		c.engine.At(now, tick.Scheduler, c.scheduler.run)
	} else {
		c.engine.At(tick.End(now), tick.Last, c.scheduler.run)
	}
}

// schedule places what it can, and marks the rest unschedulable.
func (c *Cluster) schedule() {
	c.placePending()
	c.scheduler.due = false
	for workload := range c.workloads {
		c.recordSkew(int32(workload))
	}
	var marked int32
	for i := range c.pending.Cohorts {
		if cohort := &c.pending.Cohorts[i]; !cohort.Unschedulable {
			marked, cohort.Unschedulable = marked+cohort.Count, true
		}
	}
	if marked > 0 {
		c.pending.Revision++
		for _, l := range c.links {
			l.podsMarked(marked)
		}
	}
}

// placePending takes the pods in order, and puts each on the first node that has room.
func (c *Cluster) placePending() {
	c.rewindFrom(0)
	for i := 0; i < len(c.pending.Cohorts); i++ {
		c.place(i)
		for from := (cursor{}); c.pending.Cohorts[i].Count > 0 && c.preempt(i, &from); {
			c.rewindFrom(i + 1) // the victims' replacements join this pass
		}
	}
	c.dropEmptyCohorts()
}

// rewindFrom has the cohorts from that one on try all nodes.
func (c *Cluster) rewindFrom(first int) {
	for i := first; i < len(c.pending.Cohorts); i++ {
		c.rewind(c.pending.Cohorts[i].Workload)
	}
}

func (c *Cluster) rewind(workload int32) {
	w := &c.workloads[workload]
	if w.cursor = (cursor{}); w.spread != nil {
		clear(w.spread.cursors[:])
	}
}

// place binds as many of a cohort's pods as have room.
func (c *Cluster) place(index int) {
	cohort := &c.pending.Cohorts[index]
	w, placed := &c.shapes.Workloads[cohort.Workload], int32(0)
	for placed < cohort.Count {
		pool, node, n := c.findNode(cohort.Workload, cohort.Count-placed)
		if n == 0 {
			break
		}
		c.bind(pool, node, kubeapi.Pods{Workload: cohort.Workload, Count: n}, cohort.Created)
		placed += n
		if w.Zones == kubeapi.AnyZone && !w.OnePerNode && !w.SpreadZones {
			c.scheduler.full[pool] = noRoomBelow{w.Request, node.ID}
		}
	}
	if placed > 0 {
		c.endWait(cohort, placed)
	}
}

// findNode returns the first node that takes any of n pods, and how many it takes.
func (c *Cluster) findNode(workload, n int32) (pool int, node *kubeapi.Node, fit int32) {
	state := &c.workloads[workload]
	if state.spread == nil {
		return c.advance(&state.cursor, workload, c.shapes.Workloads[workload].Zones, n)
	}
	for zone := range state.spread.Open().All() {
		p, found, k := c.advance(&state.spread.cursors[zone], workload, kubeapi.Only(zone), state.spread.Turn(n))
		if k > 0 && (fit == 0 || p < pool || p == pool && found.ID < node.ID) {
			pool, node, fit = p, found, k
		}
	}
	return pool, node, fit
}

// advance moves the cursor to the first node in those zones that takes any of n pods.
func (c *Cluster) advance(at *cursor, workload int32, zones kubeapi.ZoneSet, n int32) (int, *kubeapi.Node, int32) {
	w := &c.shapes.Workloads[workload]
	for ; at.pool < len(w.Pools); at.pool, at.node = at.pool+1, 0 {
		index := w.Pools[at.pool]
		pool, shape, full := &c.pools[index], &c.shapes.Pools[index], &c.scheduler.full[index]
		if shape.Zones&zones == 0 {
			continue
		}
		if at.node == 0 && w.Request.Covers(full.request) {
			at.node, _ = pool.Find(full.below)
		}
		for ; at.node < len(pool.Nodes); at.node++ {
			node := &pool.Nodes[at.node]
			if fit := w.Fit(shape.FreeOn(node), n); fit > 0 && c.allows(node, workload, zones) {
				return index, node, fit
			}
		}
		if zones == kubeapi.AnyZone && !w.OnePerNode {
			*full = noRoomBelow{w.Request, math.MaxInt32}
		}
	}
	return 0, nil, 0
}

// allows reports whether a node of one of the workload's pools may take a pod, if it has room.
func (c *Cluster) allows(node *kubeapi.Node, workload int32, zones kubeapi.ZoneSet) bool {
	return node.Schedulable() && zones.Has(node.Zone) && (!c.shapes.Workloads[workload].OnePerNode || !node.Has(workload))
}

func (c *Cluster) bind(pool int, node *kubeapi.Node, pods kubeapi.Pods, created time.Duration) {
	w := &c.shapes.Workloads[pods.Workload]
	c.recordEmpty(pool, node)
	node.Pods = c.withPods(node.Pods, pods)
	node.Used = node.Used.Plus(pods.Count, w.Request)
	c.pools[pool].Revisions.Change(node.ID)
	if w.SpreadZones {
		c.workloads[pods.Workload].spread.Pods[node.Zone] += pods.Count
	}
	if w.System {
		c.addSystemPods(pool, node, pods, created)
	}
}
