package kube

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
)

// preempt makes room for one pod of a cohort that has none, on the first node from the cursor on
// where ending pods of a lower priority is enough, and places what then fits. It reports whether
// there was such a node.
func (c *Cluster) preempt(index int, at *cursor) bool {
	workload := c.pending.Cohorts[index].Workload
	w := &c.shapes.Workloads[workload]
	if w.Priority <= c.scheduler.lowestPriority {
		return false
	}
	zones := w.Zones
	if w.SpreadZones {
		zones, *at = c.workloads[workload].spread.Open(), cursor{}
	}
	for ; at.pool < len(w.Pools); at.pool, at.node = at.pool+1, 0 {
		pool := w.Pools[at.pool]
		for ; at.node < len(c.pools[pool].Nodes); at.node++ {
			node := &c.pools[pool].Nodes[at.node]
			if c.allows(node, workload, zones) && c.makeRoom(pool, node, index) {
				c.rewind(workload)
				c.place(index)
				return true
			}
		}
	}
	return false
}

// makeRoom ends pods one at a time until one of the cohort fits: the lowest priority first, then
// the later workload. It ends none if all of them would not be enough.
func (c *Cluster) makeRoom(pool int, node *kubeapi.Node, index int) bool {
	cohort, shape, workloads := c.pending.Cohorts[index], &c.shapes.Pools[pool], c.shapes.Workloads
	w, without := &workloads[cohort.Workload], *node
	var victims []kubeapi.Pods
	for _, pods := range node.Pods {
		if other := &workloads[pods.Workload]; other.Priority < w.Priority {
			victims, without.Used = append(victims, pods), without.Used.Minus(pods.Count, other.Request)
		}
	}
	if victims == nil || w.Fit(shape.FreeOn(&without), 1) == 0 {
		return false
	}
	slices.SortFunc(victims, func(a, b kubeapi.Pods) int {
		return cmp.Or(cmp.Compare(workloads[a.Workload].Priority, workloads[b.Workload].Priority),
			cmp.Compare(b.Workload, a.Workload))
	})
	for _, pods := range victims {
		for ; pods.Count > 0 && w.Fit(shape.FreeOn(node), 1) == 0; pods.Count-- {
			c.remove(pool, node, kubeapi.Pods{Workload: pods.Workload, Count: 1}, 0, cohort.Cause)
		}
	}
	return true
}
