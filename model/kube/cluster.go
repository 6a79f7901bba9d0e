// Package kube models a Kubernetes cluster: nodes, ReplicaSets whose pods are
// counted and not made one by one, a scheduler, and each client's link to the
// API server. It knows nothing of the autoscaler.
package kube

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// startAge is how old the first nodes and pods are.
const startAge = 24 * time.Hour

// Cluster is the true state of the cluster, as the API server has it.
type Cluster struct {
	engine   *sim.Engine
	history  *history.History
	scenario *scenarios.Scenario
	shapes   kubeapi.Shapes

	pools     []kubeapi.NodePool
	pending   kubeapi.PendingPods
	workloads []workload
	podLists  []kubeapi.Pods // the chunk from which Node.Pods are cut

	scheduler scheduler
	links     []*link
	triggered []triggeredFault
}

// New returns the cluster at the start of a scenario, with its pods placed. It
// fills in h.Workloads.
func New(e *sim.Engine, h *history.History, s *scenarios.Scenario) *Cluster {
	c := &Cluster{
		engine: e, history: h, scenario: s, shapes: shapesOf(s),
		pools:     make([]kubeapi.NodePool, len(s.Pools)),
		workloads: make([]workload, len(s.Workloads)),
	}
	c.scheduler = scheduler{run: c.schedule, full: make([]noRoomBelow, len(s.Pools))}
	for i := range s.Pools {
		nodes := make([]kubeapi.Node, s.Pools[i].VMs, s.Pools[i].VMs+8)
		for id := range nodes {
			nodes[id] = kubeapi.Node{ID: int32(id), Ready: true, Created: -startAge, ReadyChanged: -startAge}
			c.pools[i].Revisions.Change(int32(id))
		}
		c.pools[i].Nodes = nodes
		h.Sample(i).ReadyNodes = int32(len(nodes))
		c.addParkedNodes(i)
	}
	h.Workloads = make([]history.Workload, len(s.Workloads))
	for i, w := range s.Workloads {
		h.Workloads[i] = history.Workload{Name: w.Name, Pools: c.poolsThatFit(i)}
		c.workloads[i].replicas = int32(w.Replicas)
		h.Demand(i).Replicas = int32(w.Replicas)
		c.makePods(kubeapi.Pods{Workload: int32(i), Count: int32(w.Replicas)}, -startAge, history.Ref{})
	}
	c.placePending()
	c.planOutages()
	return c
}

// Shapes returns the sizes of the cluster's nodes and pods.
func (c *Cluster) Shapes() *kubeapi.Shapes { return &c.shapes }

// Finish records the wait of the pods that are still pending, and the nodes that are still empty.
func (c *Cluster) Finish() {
	for pool := range c.pools {
		for i := range c.pools[pool].Nodes {
			c.recordEmpty(pool, &c.pools[pool].Nodes[i])
		}
	}
	for i := range c.pending.Cohorts {
		c.recordWait(&c.pending.Cohorts[i], c.pending.Cohorts[i].Count)
	}
}

func shapesOf(s *scenarios.Scenario) kubeapi.Shapes {
	shapes := kubeapi.Shapes{
		Nodes:     make([]kubeapi.Resources, len(s.Pools)),
		Workloads: make([]kubeapi.Workload, len(s.Workloads)),
	}
	all := make([]int, len(s.Pools))
	for i, p := range s.Pools {
		all[i] = i
		shapes.Nodes[i] = kubeapi.Resources{CPU: int64(p.CPU), Memory: int64(p.Memory), Pods: int64(p.MaxPods)}
	}
	for i, w := range s.Workloads {
		shapes.Workloads[i] = kubeapi.Workload{
			Request: kubeapi.Resources{CPU: int64(w.CPU), Memory: int64(w.Memory), Pods: 1},
			Pools:   all,
		}
		if len(w.Pools) > 0 {
			pools := make([]int, len(w.Pools))
			for j, name := range w.Pools {
				pools[j] = s.PoolIndex(name)
			}
			slices.Sort(pools)
			shapes.Workloads[i].Pools = slices.Compact(pools)
		}
	}
	return shapes
}

func (c *Cluster) poolsThatFit(workload int) []int {
	w := &c.shapes.Workloads[workload]
	tooSmall := func(pool int) bool { return w.Fit(&kubeapi.Host{Pool: pool, Free: c.shapes.Nodes[pool]}, 1) == 0 }
	if !slices.ContainsFunc(w.Pools, tooSmall) {
		return w.Pools
	}
	return slices.DeleteFunc(slices.Clone(w.Pools), tooSmall)
}
