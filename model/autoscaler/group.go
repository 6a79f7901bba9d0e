package autoscaler

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/arena"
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
	// mostRoom is the most CPU, and the most memory, that any of them has free.
	mostRoom kubeapi.Resources
	// sketched says that its nodes have their place in the current sketch.
	sketched bool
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

	// What the provider said of it, once asked.
	asked, owned bool
	presence     nodegroup.Presence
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
			l.snapshot(g, &view.Pools[i])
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

type movedNode struct {
	id int32
	nodeMemory
}

func (l *loop) snapshot(g *group, pool *kubeapi.NodePool) {
	g.revision, g.census.nodesValid = pool.Revision, false
	same := 0
	for same < min(len(g.ids), len(pool.Nodes)) && g.ids[same] == pool.Nodes[same].ID {
		same++
	}
	// The nodes from there on may have moved, and take what is remembered of them along.
	moved := l.scratch.moved[:0]
	for i := same; i < len(g.nodes); i++ {
		moved = append(moved, movedNode{g.ids[i], g.nodes[i].nodeMemory})
	}
	l.scratch.moved = moved
	size := len(pool.Nodes)
	if size > cap(g.nodes) {
		room := size + size/8 + 8
		g.nodes, g.ids = arena.Grow(l.History.Arena, g.nodes[:same], room), arena.Grow(l.History.Arena, g.ids[:same], room)
	}
	g.nodes, g.ids = g.nodes[:size], g.ids[:size]
	least := g.size
	for i := range pool.Nodes {
		n := &g.nodes[i]
		n.Node = pool.Nodes[i]
		n.leaving = false
		least.CPU, least.Memory = min(least.CPU, n.Used.CPU), min(least.Memory, n.Used.Memory)
		if i < same {
			continue
		}
		for len(moved) > 0 && moved[0].id < n.ID {
			moved = moved[1:]
		}
		g.ids[i], n.nodeMemory = n.ID, nodeMemory{}
		if len(moved) > 0 && moved[0].id == n.ID {
			n.nodeMemory = moved[0].nodeMemory
		}
	}
	g.mostRoom = kubeapi.Resources{CPU: g.size.CPU - least.CPU, Memory: g.size.Memory - least.Memory}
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
