package kube

// This file has what an upgrade does to nodes.

import (
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// RunningNodes returns the IDs of the pool's nodes whose VMs run.
func (c *Cluster) RunningNodes(pool int) (ids []int32) {
	for i := range c.pools[pool].Nodes {
		if n := &c.pools[pool].Nodes[i]; !n.Shutdown {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// Runs reports whether there is such a node, and its VM runs.
func (c *Cluster) Runs(pool int, id int32) bool {
	n := c.node(pool, id)
	return n != nil && !n.Shutdown
}

// Protect sets or removes the annotation scale-down-disabled. Without it, the node is not cordoned either.
func (c *Cluster) Protect(pool int, id int32, on bool) {
	if n := c.node(pool, id); n != nil {
		n.ScaleDownDisabled, n.Cordoned = on, n.Cordoned && on
		c.changed(pool, id)
	}
}

// Cordon keeps new pods off the node.
func (c *Cluster) Cordon(pool int, id int32) {
	if n := c.node(pool, id); n != nil {
		n.Cordoned = true
		c.changed(pool, id)
	}
}

// Drain evicts the pods that may be, and reports whether the node is clear.
func (c *Cluster) Drain(pool int, id int32, cause history.Ref) (drained bool) {
	err := c.Evict(pool, id, kubeapi.Eviction{Priorities: kubeapi.EveryPriority, Grace: sim.Never}, cause)
	return err == nil && c.PodsOn(pool, id, kubeapi.EveryPriority) == 0
}
