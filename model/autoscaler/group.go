package autoscaler

import (
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
)

// group is a node group and all that the loop knows of it.
type group struct {
	cloudprovider.Group
	cloudprovider.Pool
	machines cloudprovider.Machines // the same group, or nil for a scale set
	index    int
	size     kubeapi.Resources // what one of its nodes can allocate
	busy     kubeapi.Resources // see busyFrom
	leastPod kubeapi.Resources // no pod that may run on it asks for less
	// island is nil unless it is uniform, and podsPerNode is how many of its pods a node holds.
	island      *island
	podsPerNode int64

	// blocks is this iteration's snapshot, in order of ID.
	blocks    []*block
	byNumber  []*block // the same, with nil for those without nodes
	nodeCount int
	revision  uint64
	// leaving is how many of its deletions were in progress when the iteration began.
	leaving int
	// deleting counts the calls of DeleteNodes that are under way.
	deleting int
	// hasSample says that a live node has served as its template.
	hasSample bool

	// target is the size in the cluster state. lastRead is the latest that any step got.
	target, lastRead int
	instances        instanceCache
	census           census
	request          request
	backoff          backoff
	mismatch         mismatch

	// upcoming is how many placeholders stand for nodes on their way.
	upcoming int
	// helps says that a pending pod could run on its new nodes, and option is its
	// place among the scale-up's options, or noOption.
	helps  bool
	option int
	// salvo is how many nodes this iteration has asked for so far.
	salvo int
	// shrinkable says that its nodes are candidates for scale-down.
	shrinkable bool
	// spare is how many more nodes this iteration's scale-down may take.
	spare    int
	cooldown cooldown
	batch    []deletion
}

// targetSize asks the provider for the group's size.
func (g *group) targetSize() (int, error) {
	size, err := g.TargetSize()
	if err == nil {
		g.lastRead = size
	}
	return size, err
}

// deleteNodes calls the provider, which may write into the lists that it has handed out.
func (g *group) deleteNodes(d cloudprovider.Deletion) error {
	g.deleting++
	err := g.DeleteNodes(d)
	g.deleting--
	g.census.instancesUntil = longAgo
	return err
}

func (l *loop) readyNodes() int {
	ready := 0
	for i := range l.groups {
		ready += l.readyIn(&l.groups[i])
	}
	return ready
}

// readyIn counts the nodes that are ready and not cordoned.
func (l *loop) readyIn(g *group) int {
	ready := 0
	for n := range g.nodes() {
		if l.usable(n) {
			ready++
		}
	}
	return ready
}

func (l *loop) usable(n *node) bool {
	cordoned := l.flags.Cordon && n.Taints&kubeapi.ToBeDeleted != 0
	return n.Ready && !cordoned
}

// systemPod is the kube-proxy that the Azure provider's TemplateNodeInfo assumes.
var systemPod = kubeapi.Resources{CPU: 100, Pods: 1}

// template returns the room on a new node of the group.
func (g *group) template() kubeapi.Resources {
	if g.hasSample || g.machines != nil && !g.machines.HasTemplate() {
		return g.size
	}
	return g.size.Minus(1, systemPod)
}
