package kube

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// node returns the node with that ID, or nil.
func (c *Cluster) node(pool int, id int32) *kubeapi.Node {
	if i, found := c.pools[pool].Find(id); found {
		return &c.pools[pool].Nodes[i]
	}
	return nil
}

// HasNode reports whether there is a node with that ID.
func (c *Cluster) HasNode(pool int, id int32) bool { return c.node(pool, id) != nil }

// recordEmpty is called before a node gets a pod, goes or loses its VM.
func (c *Cluster) recordEmpty(pool int, n *kubeapi.Node) {
	if len(n.Pods) == 0 && !n.Shutdown {
		c.history.AddEmpty(pool, n.EmptySince, n.Ready)
	}
}

// changed notes that a node has changed, come or gone, after which a pod may fit.
func (c *Cluster) changed(pool int, id int32) {
	c.pools[pool].Revisions.Change(id)
	c.scheduler.full[pool].below = min(c.scheduler.full[pool].below, id)
	c.wakeScheduler()
}

// Register adds a Ready node for a VM, or brings back the one that it had before it stopped.
func (c *Cluster) Register(pool int, id int32, zone kubeapi.Zone) {
	c.resume(pool, id)
	p, now := &c.pools[pool], tick.Floor(c.engine.Now())
	i, found := p.Find(id)
	if found {
		return
	}
	node := kubeapi.Node{ID: id, Ready: true, Zone: zone, Created: now, ReadyChanged: now, EmptySince: now}
	if spec := &c.scenario.Pools[pool]; spec.GPUs > 0 && spec.GPUTime > 0 {
		node.AwaitsGPUs = true
		c.engine.At(tick.After(c.engine.Now(), spec.GPUTime), tick.World, func() {
			if n := c.node(pool, id); n != nil {
				n.AwaitsGPUs = false
				c.changed(pool, id)
			}
		})
	}
	p.Nodes = slices.Insert(p.Nodes, i, node)
	c.history.Sample(pool).ReadyNodes++
	c.countNode(pool, zone, +1)
	c.changed(pool, id)
}

// countNode notes that a node comes or goes, for the workloads that are spread over its zone.
func (c *Cluster) countNode(pool int, zone kubeapi.Zone, more int32) {
	for _, workload := range c.shapes.Pools[pool].Spread {
		if c.shapes.Workloads[workload].Zones.Has(zone) {
			c.workloads[workload].spread.Nodes[zone] += more
		}
	}
}

// Remove deletes the nodes of the given VMs, whose IDs ascend. Their pods are
// made anew.
func (c *Cluster) Remove(pool int, ids []int32, cause history.Ref) {
	if len(ids) == 0 {
		return
	}
	p := &c.pools[pool]
	kept, _ := p.Find(ids[0])
	for i := kept; i < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		for len(ids) > 0 && ids[0] < n.ID {
			ids = ids[1:]
		}
		if len(ids) == 0 {
			kept += copy(p.Nodes[kept:], p.Nodes[i:])
			break
		}
		if ids[0] != n.ID {
			p.Nodes[kept] = *n
			kept++
			continue
		}
		c.recordEmpty(pool, n)
		c.displace(pool, n, cause)
		c.setReady(pool, n, false, cause)
		c.setTaint(pool, n, kubeapi.ToBeDeleted, false)
		c.changed(pool, n.ID)
		c.countNode(pool, n.Zone, -1)
		delete(c.systemPods, nodeID{pool, n.ID})
	}
	p.Nodes = p.Nodes[:kept]
}

type nodeID struct {
	pool int
	id   int32
}

// Stop makes the nodes NotReady until they register again, as no kubelet runs on them.
func (c *Cluster) Stop(pool int, ids []int32, cause history.Ref) {
	for _, id := range ids {
		if n := c.node(pool, id); n != nil {
			c.recordEmpty(pool, n)
			c.setReady(pool, n, false, cause)
			n.Shutdown = true
			c.changed(pool, id)
		}
	}
}

// SetReady changes the readiness of the named nodes, and of count others,
// highest IDs first. It returns how many changed.
func (c *Cluster) SetReady(pool int, ids []int32, count int, ready bool, cause history.Ref) int {
	changed := 0
	for _, id := range ids {
		if n := c.node(pool, id); n != nil && c.setReady(pool, n, ready, cause) {
			changed++
		}
	}
	nodes, want := c.pools[pool].Nodes, changed+count
	for i := len(nodes) - 1; i >= 0 && changed < want; i-- {
		if c.setReady(pool, &nodes[i], ready, cause) {
			changed++
		}
	}
	return changed
}

func (c *Cluster) setReady(pool int, n *kubeapi.Node, ready bool, cause history.Ref) bool {
	if n.Ready == ready || n.Shutdown {
		return false
	}
	n.Ready, n.ReadyChanged = ready, tick.Floor(c.engine.Now())
	if ready {
		c.history.Sample(pool).ReadyNodes++
		c.countUnready(-1, n.Pods...)
	} else {
		c.history.Sample(pool).ReadyNodes--
		c.countUnready(+1, n.Pods...)
		c.evictAfterToleration(pool, n, cause)
	}
	c.changed(pool, n.ID)
	return true
}

// evictAfterToleration is the taint-eviction controller, for a node that has just turned
// NotReady. Until it acts the pods stay bound, so nothing is pending and the node looks used.
func (c *Cluster) evictAfterToleration(pool int, n *kubeapi.Node, cause history.Ref) {
	toleration := c.scenario.Kubernetes.TolerationTime
	if toleration == 0 || len(n.Pods) == 0 {
		c.displace(pool, n, cause)
		return
	}
	id, since := n.ID, n.ReadyChanged
	c.engine.At(tick.After(c.engine.Now(), toleration), tick.World, func() {
		if n := c.node(pool, id); n != nil && !n.Ready && n.ReadyChanged == since {
			c.displace(pool, n, cause)
		}
	})
}

// setTaint leaves the timestamp of a taint that is already there, as upstream's
// taints.AddTaints does.
func (c *Cluster) setTaint(pool int, n *kubeapi.Node, taint kubeapi.Taint, on bool) {
	if (n.Taints&taint != 0) == on {
		return
	}
	n.Taints ^= taint
	now := tick.Floor(c.engine.Now())
	switch {
	case taint == kubeapi.DeletionCandidate:
		n.CandidateAt = now
	case on:
		n.TaintedAt = now
		c.history.Sample(pool).TaintedNodes++
	default:
		n.LacksDaemonSets = false
		c.history.Sample(pool).TaintedNodes--
	}
	c.changed(pool, n.ID)
}

// Busy returns how many of the given VMs run pods that are not expendable, and how many pods those
// are. The pods of a NotReady node count unless its VM has stopped: they may well be serving.
func (c *Cluster) Busy(pool int, ids []int32) (nodes, pods int) {
	for _, id := range ids {
		if n := c.node(pool, id); n != nil && !n.Shutdown {
			before := pods
			for _, p := range n.Pods {
				if !c.history.Workloads[p.Workload].Expendable {
					pods += int(p.Count)
				}
			}
			nodes += min(pods-before, 1)
		}
	}
	return nodes, pods
}
