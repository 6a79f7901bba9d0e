// Package kube models a Kubernetes cluster: nodes, workloads whose pods are
// counted and not made one by one, a scheduler, and each client's link to the
// API server. It knows nothing of the autoscaler.
package kube

import (
	"math"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// StartAge is how old the first nodes and pods are.
const StartAge = 24 * time.Hour

// Cluster is the true state of the cluster, as the API server has it.
type Cluster struct {
	engine   *sim.Engine
	history  *history.History
	scenario *scenarios.Scenario
	shapes   *kubeapi.Shapes

	pools      []kubeapi.NodePool
	pending    kubeapi.PendingPods
	workloads  []workload
	statuses   []kubeapi.WorkloadStatus // by workload
	systemPods map[nodeID][]systemPods  // oldest first
	podLists   []kubeapi.Pods           // the chunk from which Node.Pods are cut

	scheduler scheduler
	links     []*link
	triggered []triggeredFault
	// hasRealClient says that real code is on a [Link].
	hasRealClient bool
}

// New returns the cluster at the start of a scenario, with its pods placed. It
// fills in h.Workloads.
func New(e *sim.Engine, h *history.History, s *scenarios.Scenario) *Cluster {
	c := &Cluster{
		engine: e, history: h, scenario: s, shapes: shapesOf(s),
		pools:     make([]kubeapi.NodePool, len(s.Pools)),
		workloads: make([]workload, len(s.Workloads)),
		statuses:  make([]kubeapi.WorkloadStatus, len(s.Workloads)),
	}
	for i := range s.Workloads {
		if s.Workloads[i].SpreadZones {
			c.workloads[i].spread = new(spread)
		}
	}
	c.scheduler = scheduler{run: c.schedule, full: make([]noRoomBelow, len(s.Pools)), lowestPriority: math.MaxInt32}
	for i := range s.Pools {
		nodes := make([]kubeapi.Node, s.Pools[i].VMs, s.Pools[i].VMs+8)
		for id := range nodes {
			// Azure deals the first VMs out to the zones in turn.
			zone := c.shapes.Pools[i].Zones.Nth(id)
			nodes[id] = kubeapi.Node{
				ID: int32(id), Ready: true, Zone: zone, Created: -StartAge, ReadyChanged: -StartAge,
			}
			c.countNode(i, zone, +1)
			c.pools[i].Revisions.Change(int32(id))
		}
		c.pools[i].Nodes = nodes
		h.Sample(i).ReadyNodes = int32(len(nodes))
		c.addParkedNodes(i)
	}
	h.Workloads = make([]history.Workload, len(s.Workloads))
	for i := range s.Workloads {
		w := &s.Workloads[i]
		h.Workloads[i] = describe(c.shapes, i)
		c.scheduler.lowestPriority = min(c.scheduler.lowestPriority, int32(w.Priority))
		c.setReplicas(int32(i), int32(w.Replicas))
		c.makePods(kubeapi.Pods{Workload: int32(i), Count: int32(w.Replicas)}, -StartAge, history.Ref{})
	}
	c.placePending()
	c.planOutages()
	return c
}

// Shapes returns the sizes of the cluster's nodes and pods.
func (c *Cluster) Shapes() *kubeapi.Shapes { return c.shapes }

// SetExpendable says below which priority pods are expendable, and so do not make a node busy.
func (c *Cluster) SetExpendable(cutoff int32) {
	for i := range c.history.Workloads {
		c.history.Workloads[i].Expendable = c.shapes.Workloads[i].Priority < cutoff
	}
}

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
