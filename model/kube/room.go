package kube

import (
	"math"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
)

// Capacity returns how many of a workload's pods run, or have room on the nodes as they are.
// It leaves out spread and preemption.
func (c *Cluster) Capacity(workload int) int {
	w, state := &c.shapes.Workloads[workload], &c.workloads[workload]
	pods := int(state.replicas - state.pending)
	for _, pool := range w.Pools {
		for i := range c.pools[pool].Nodes {
			if node := &c.pools[pool].Nodes[i]; c.allows(node, int32(workload), w.Zones) {
				pods += int(w.Fit(c.shapes.Pools[pool].FreeOn(node), math.MaxInt32))
			}
		}
	}
	return pods
}

// PerNode returns how many of a workload's pods an empty node of a pool has room for.
func (c *Cluster) PerNode(workload, pool int) int {
	shape := &c.shapes.Pools[pool]
	return int(c.shapes.Workloads[workload].Fit(shape.FreeOn(&kubeapi.Node{Zone: shape.Zones.First()}), math.MaxInt32))
}
