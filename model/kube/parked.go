package kube

import (
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// addParkedNodes gives each VM that is deallocated at the start the node that it had when it ran.
func (c *Cluster) addParkedNodes(pool int) {
	spec, p := &c.scenario.Pools[pool], &c.pools[pool]
	for i := range spec.Parked() {
		id := int32(spec.VMs + spec.FailedVMs + i)
		zone := c.shapes.Pools[pool].Zones.Nth(int(id))
		p.Nodes = append(p.Nodes, kubeapi.Node{
			ID: id, Zone: zone, Shutdown: true, Created: -StartAge, ReadyChanged: -StartAge,
		})
		c.countNode(pool, zone, +1)
		p.Revisions.Change(id)
	}
}

// resume makes the node of a VM that runs again Ready.
func (c *Cluster) resume(pool int, id int32) {
	if n := c.node(pool, id); n != nil && n.Shutdown {
		n.Shutdown, n.EmptySince = false, tick.Floor(c.engine.Now())
		c.setReady(pool, n, true, history.Ref{})
	}
}
