package autoscaler

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/kubeapi"
	"github.com/azscalesim/azscalesim/internal/nodegroup"
)

// group is a node group and all that the loop knows of it.
type group struct {
	nodegroup.Group
	nodegroup.Pool
	machines nodegroup.Machines // the same group, or nil for a scale set
	index    int
	size     kubeapi.Resources // what one of its nodes can allocate

	// nodes is this iteration's snapshot, in order of ID.
	nodes    []node
	ids      []int32 // theirs, which are quicker to search
	revision uint64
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

// node is a Node as an iteration sees it, and what the loop remembers of it.
type node struct {
	kubeapi.Node
	nodeMemory
	owned      bool // the provider knows it as part of the group
	notStarted bool
	leaving    bool // its deletion was in progress when the iteration began

	// Its place in the sketch.
	room      kubeapi.Resources
	takesPods bool
	guests    int32
}

// nodeMemory is what lasts from one snapshot to the next.
type nodeMemory struct {
	unneededIn       int // the last rebuild of the unneeded set that it was in
	unneededSince    time.Duration
	unremovableUntil time.Duration
	misspelt         bool // the history already says so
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
func (g *group) deleteNodes(d nodegroup.Deletion) error {
	g.deleting++
	err := g.DeleteNodes(d)
	g.deleting--
	g.census.instancesUntil = longAgo
	return err
}

// find returns the node with that ID, or nil.
func (g *group) find(id int32) *node {
	if i, found := slices.BinarySearch(g.ids, id); found {
		return &g.nodes[i]
	}
	return nil
}

// observe copies what has changed from the informers and the deletion tracker,
// so that the iteration keeps one picture even if a call blocks it.
func (l *loop) observe() {
	view := l.api.View()
	stale := l.deletions.changed
	for i := range l.groups {
		if g := &l.groups[i]; g.revision != view.Pools[i].Revision {
			g.snapshot(&view.Pools[i])
			stale = true
		}
	}
	if stale {
		l.markLeaving()
		l.changes++
	}
	if l.pending.Revision != view.Pending.Revision {
		l.pending = kubeapi.PendingPods{
			Revision: view.Pending.Revision,
			Cohorts:  append(l.pending.Cohorts[:0], view.Pending.Cohorts...),
		}
		l.changes++
	}
}

func (g *group) snapshot(pool *kubeapi.NodePool) {
	g.revision, g.census.nodesValid = pool.Revision, false
	// Nodes mostly come at the end, so what stays can be moved down in place.
	kept, next := 0, 0
	for i := range g.nodes {
		for next < len(pool.Nodes) && pool.Nodes[next].ID < g.nodes[i].ID {
			next++
		}
		if next < len(pool.Nodes) && pool.Nodes[next].ID == g.nodes[i].ID {
			if kept < i {
				g.nodes[kept] = g.nodes[i]
			}
			kept++
		}
	}
	// Then they are spread out from the back, around the new ones.
	if size := len(pool.Nodes); size > cap(g.nodes) {
		g.nodes = append(make([]node, 0, size+size/8+8), g.nodes[:kept]...)
	}
	g.nodes, g.ids = g.nodes[:len(pool.Nodes)], slices.Grow(g.ids[:0], cap(g.nodes))[:len(pool.Nodes)]
	for i := len(pool.Nodes) - 1; i >= 0; i-- {
		memory := nodeMemory{}
		if kept > 0 && g.nodes[kept-1].ID == pool.Nodes[i].ID {
			kept--
			memory = g.nodes[kept].nodeMemory
		}
		n := &g.nodes[i]
		n.Node = pool.Nodes[i]
		n.nodeMemory, n.leaving, g.ids[i] = memory, false, n.ID
	}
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
	for i := range g.nodes {
		if l.usable(&g.nodes[i]) {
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
