package autoscaler

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/arena"
	"github.com/azscalesim/azscalesim/internal/kubeapi"
	"github.com/azscalesim/azscalesim/internal/nodegroup"
	"github.com/azscalesim/azscalesim/sim"
)

// sampleAge is how long a node must have been ready to serve as a template.
const sampleAge = time.Minute

// census sorts a group's nodes and instances into the classes of upstream's
// clusterstate.Readiness. Each half is taken again only when what it rests on
// has changed, or one of its timers has run out.
type census struct {
	registered, ready, unready, notStarted int // of the nodes that the group owns
	allUnready                             int // of those and the rest
	nodesValid                             bool
	nodesUntil                             time.Duration
	revision                               uint64

	absent                         []absentee
	unregistered, longUnregistered int     // of the absent that the group owns
	failed                         []int32 // where in the list the instances with a creation error are
	instancesUntil                 time.Duration
}

// absentee is an instance that should have a node and has none.
type absentee struct {
	id    int32
	since time.Duration
}

// empty reports that upstream has no readiness record for the group.
func (c *census) empty() bool { return c.registered+c.unregistered+c.longUnregistered == 0 }

func (l *loop) takeCensus(g *group) {
	c := &g.census
	revision := g.Revision()
	nodesChanged := l.thorough || !c.nodesValid || revision != c.revision || l.now >= c.nodesUntil
	if nodesChanged {
		l.countNodes(g, l.thorough || revision != c.revision)
	}
	if nodesChanged || g.deleting > 0 || l.now >= c.instancesUntil || !sameList(g.instances.current, g.instances.previous) {
		l.countInstances(g)
	}
	c.nodesValid, c.revision = true, revision
}

// countNodes follows ClusterStateRegistry.updateReadinessStats. It asks the
// provider about new nodes, and about the others only if told to.
func (l *loop) countNodes(g *group, askAgain bool) {
	c := &g.census
	c.registered, c.ready, c.unready, c.notStarted, c.allUnready, c.nodesUntil = 0, 0, 0, 0, 0, sim.Never
	l.changes++
	for i := range g.nodes {
		n := &g.nodes[i]
		if askAgain || !n.asked {
			n.asked, n.owned, n.presence = true, l.ownsNode(g, n.ID), g.HasInstance(n.ID)
		}
		n.notStarted = false
		owned := 0
		if n.owned {
			owned = 1
		}
		if n.owned && !g.hasSample {
			l.trySample(g, n)
		}
		c.registered += owned
		switch started := n.Created + l.flags.MaxNodeStartupTime; {
		case n.deleted():
		case n.Ready:
			c.ready += owned
		case l.now < started:
			n.notStarted = n.owned && !l.Settings.NotStartedNodesVisible
			c.notStarted += owned
			c.nodesUntil = min(c.nodesUntil, started)
		default:
			c.unready += owned
			c.allUnready++
		}
	}
}

// deleted follows ClusterStateRegistry.hasCloudProviderInstance.
func (n *node) deleted() bool {
	switch n.presence {
	case nodegroup.Present:
		return false
	case nodegroup.Gone:
		return true
	default:
		return n.Taints&kubeapi.ToBeDeleted != 0
	}
}

// trySample follows nodeinfosprovider.isNodeGoodTemplateCandidate.
func (l *loop) trySample(g *group, n *node) {
	if !l.usable(n) {
		return
	}
	if stable := n.ReadyChanged + sampleAge; l.now > stable {
		g.hasSample = true
	} else {
		g.census.nodesUntil = min(g.census.nodesUntil, stable+1)
	}
}

// countInstances follows getNotRegisteredNodes. An instance keeps its timer only
// if the last iteration found it absent too.
func (l *loop) countInstances(g *group) {
	c := &g.census
	c.unregistered, c.longUnregistered, c.failed, c.instancesUntil = 0, 0, c.failed[:0], sim.Never
	next := g.matched()
	absent, sorted := l.scratch.absent[:0], true
	if n := len(g.instances.current) - next; n > cap(absent) {
		absent = arena.Make[absentee](l.History.Arena, 0, 2*n)
	}
	for i := next; i < len(g.instances.current); i++ {
		in := g.instances.current[i]
		if hasCreationError(in) {
			c.failed = append(c.failed, int32(i))
		}
		if next > 0 && g.ids[next-1] >= in.ID { // the list is not in order of ID, as the nodes are
			next, _ = slices.BinarySearch(g.ids, in.ID)
		}
		for next < len(g.ids) && g.ids[next] < in.ID {
			next++
		}
		hasNode := next < len(g.ids) && g.ids[next] == in.ID
		if (!hasNode || g.machines != nil && l.misspelt(g, in.ID)) && l.expected(in) {
			sorted = sorted && (len(absent) == 0 || absent[len(absent)-1].id < in.ID)
			absent = append(absent, absentee{in.ID, l.now})
		}
	}
	if !sorted {
		slices.SortFunc(absent, func(a, b absentee) int { return cmp.Compare(a.id, b.id) })
	}
	before := c.absent
	for i := range absent {
		a := &absent[i]
		for len(before) > 0 && before[0].id < a.id {
			before = before[1:]
		}
		if len(before) > 0 && before[0].id == a.id {
			a.since = before[0].since
		}
		switch {
		case !g.Owns(a.id):
		case l.overdue(*a):
			c.longUnregistered++
		default:
			c.unregistered++
			c.instancesUntil = min(c.instancesUntil, a.since+l.flags.MaxProvisionTime+1)
		}
	}
	c.absent, l.scratch.absent = absent, c.absent
}

// matched returns how far the list of instances is just that of the nodes, which
// is mostly nearly all the way.
func (g *group) matched() int {
	if g.machines != nil {
		return 0
	}
	n := min(len(g.ids), len(g.instances.current))
	ids := g.ids[:n]
	for i, in := range g.instances.current[:len(ids)] {
		if in.ID != ids[i] || in.Failed {
			return i
		}
	}
	return n
}

// expected follows clusterstate.expectedToRegister.
func (l *loop) expected(in nodegroup.Instance) bool {
	if in.State == nodegroup.Unset {
		return !l.Settings.StatelessIsExempt
	}
	return in.State != nodegroup.Deleting && !in.Failed || l.Settings.AnyInstanceIsUnregistered
}

func (l *loop) overdue(a absentee) bool { return l.now-a.since > l.flags.MaxProvisionTime }
