package autoscaling

import (
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
)

// NodeGroup is a provider's node group, and what all components know of it.
type NodeGroup struct {
	cloudprovider.Group
	cloudprovider.Pool
	// Machines is the same group, or nil for a scale set.
	Machines cloudprovider.Machines
	// Index is its pool, and its place in Context.Groups.
	Index int
	// Shape is that of its real nodes.
	Shape   *kubeapi.Pool
	Options Options
	// LastTarget is the latest size that TargetSize returned.
	LastTarget int
	// Cooldown counts with scale-down-delay-type-local.
	Cooldown Cooldown

	ctx *Context
}

// TargetSize asks the provider for the group's size.
func (g *NodeGroup) TargetSize() (int, error) {
	size, err := g.Group.TargetSize()
	if err == nil {
		g.LastTarget = size
	}
	return size, err
}

// Exists reports whether the provider lists the group.
func (g *NodeGroup) Exists() bool { return g.Machines == nil || g.Machines.Exists() }

// Identify asks the provider about a node. NodeGroupForNode may compare provider IDs
// more loosely than the loop, which compares them whole.
func (g *NodeGroup) Identify(id int32) snapshot.Identity {
	if g.Machines == nil {
		return snapshot.Identity{Owned: g.Owns(id), Presence: g.HasInstance(id)}
	}
	listed, registered := g.Machines.ProviderID(id), g.ctx.API.ProviderID(g.Index, id)
	same := listed == registered || g.ctx.Settings.IDsIgnoreCase && strings.EqualFold(listed, registered)
	return snapshot.Identity{Owned: g.Machines.OwnsNode(registered), Presence: g.HasInstance(id), IDMismatch: !same}
}

// Cooldown is when the things last happened that hold scale-down back for a while.
type Cooldown struct{ Added, Deleted, Failed time.Duration }

// NoCooldown holds nothing back.
var NoCooldown = Cooldown{snapshot.LongAgo, snapshot.LongAgo, snapshot.LongAgo}

// End returns the first instant at which scale-down may go on.
func (c *Cooldown) End(f *release.Flags) time.Duration {
	return max(c.Added+f.DelayAfterAdd, c.Deleted+f.DelayAfterDelete, c.Failed+f.DelayAfterFailure)
}
