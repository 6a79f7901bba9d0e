package azure

import (
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// A pool also stands for a group of single VMs, as Cluster API makes them.

// CreateVMs asks for n more VMs, and returns the IDs of those that Azure began to
// create. Faults and limits treat it as the PUT that has that effect. Its record
// shows the replicas that it serves, which leave out Machines on their way out.
func (c *Cloud) CreateVMs(pool, n, replicas int, cause history.Ref) []int32 {
	set := &c.sets[pool]
	first := set.nextID
	c.request(set, c.newPut(set, replicas, actorOf(cause), cause), set.count-set.deleting+n, 0)
	return idRange(first, set.nextID)
}

// PeekVMs returns the pool's VMs as they are. Like Peek, it is no request.
func (c *Cloud) PeekVMs(pool int) []azureapi.VM { return c.sets[pool].list() }

// actorOf tells on whose behalf a write comes: Cluster API also carries out what
// someone else asked of it.
func actorOf(cause history.Ref) history.Actor {
	if cause.Table == history.Inputs {
		return history.Outside
	}
	return history.Autoscaler
}
