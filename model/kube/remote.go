package kube

// This file has what package apiserver needs to offer the cluster to real clients.

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// View returns the cluster as it is. It holds until the next change.
func (c *Cluster) View() kubeapi.View {
	return kubeapi.View{Pools: c.pools, Pending: &c.pending, Workloads: c.statuses}
}

// A Link is the way from a real client to the API server.
type Link struct{ link *link }

// Link returns the named client's link, in place of a [Cluster.Connect].
func (c *Cluster) Link(name string) Link {
	c.hasRealClient = true
	if sidecarBlocks(&c.scenario.Kubernetes.Mesh, name) {
		c.cut(name, scenarios.Reset, sim.Never, history.Ref{})
	}
	return Link{c.link(name)}
}

// Effect returns how requests fail now, or "" if they do not.
func (l Link) Effect() scenarios.Effect { return l.link.effect() }

// Outage names the latest Outage span.
func (l Link) Outage() history.Ref { return l.link.latest }

// SetTaints gives a node those of the autoscaler's taints, and no other.
func (c *Cluster) SetTaints(pool int, id int32, taints kubeapi.Taint) {
	if n := c.node(pool, id); n != nil {
		for _, taint := range [...]kubeapi.Taint{kubeapi.ToBeDeleted, kubeapi.DeletionCandidate} {
			c.setTaint(pool, n, taint, taints&taint != 0)
		}
	}
}

// Uncordon lets new pods onto the node again.
func (c *Cluster) Uncordon(pool int, id int32) {
	if n := c.node(pool, id); n != nil {
		n.Cordoned = false
		c.changed(pool, id)
	}
}

// DeletePod ends one of the workload's running pods on a node, whatever its budget.
func (c *Cluster) DeletePod(pool int, id, workload int32, grace time.Duration) {
	if n := c.node(pool, id); n != nil && kubeapi.CountOf(n.Pods, workload) > 0 {
		c.remove(pool, n, kubeapi.Pods{Workload: workload, Count: 1}, grace, history.Ref{})
	}
}
