package kube

import (
	"math"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// scheduler runs twice a second, before and after the controllers act, but
// only if something changed.
type scheduler struct {
	due  bool
	run  func()        // Cluster.schedule, bound once
	full []noRoomBelow // by pool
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
	marked := false
	for i := range c.pending.Cohorts {
		cohort := &c.pending.Cohorts[i]
		marked = marked || !cohort.Unschedulable
		cohort.Unschedulable = true
	}
	if marked {
		c.pending.Revision++
		for _, l := range c.links {
			l.podMarked()
		}
	}
}

// placePending takes the pods oldest first, and puts each on the first node that has room.
func (c *Cluster) placePending() {
	for _, cohort := range c.pending.Cohorts {
		c.workloads[cohort.Workload].cursor = cursor{}
	}
	for i := range c.pending.Cohorts {
		cohort := &c.pending.Cohorts[i]
		if placed := c.place(cohort.Pods); placed > 0 {
			c.endWait(cohort, placed)
		}
	}
	c.dropEmptyCohorts()
}

func (c *Cluster) place(pods kubeapi.Pods) (placed int32) {
	w, at := &c.shapes.Workloads[pods.Workload], &c.workloads[pods.Workload].cursor
	for ; at.pool < len(w.Pools); at.pool, at.node = at.pool+1, 0 {
		pool := &c.pools[w.Pools[at.pool]]
		size := c.shapes.Nodes[w.Pools[at.pool]]
		full := &c.scheduler.full[w.Pools[at.pool]]
		if w.Request.Covers(full.request) {
			skipped, _ := pool.Find(full.below)
			at.node = max(at.node, skipped)
		}
		for ; at.node < len(pool.Nodes); at.node++ {
			node := &pool.Nodes[at.node]
			n := w.Fit(&kubeapi.Host{Pool: w.Pools[at.pool], Free: size.Minus(1, node.Used)}, pods.Count-placed)
			if n == 0 || !node.Schedulable() {
				continue
			}
			c.recordEmpty(w.Pools[at.pool], node)
			node.Pods = c.withPods(node.Pods, kubeapi.Pods{Workload: pods.Workload, Count: n})
			node.Used = node.Used.Plus(n, w.Request)
			pool.Revisions.Change(node.ID)
			placed += n
			if placed == pods.Count {
				*full = noRoomBelow{w.Request, node.ID}
				return placed
			}
		}
		*full = noRoomBelow{w.Request, math.MaxInt32}
	}
	return placed
}
