package autoscaler

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
	"github.com/azscalesim/azscalesim/sim"
)

// sampleAge is how long a node must have been ready to serve as a template.
const sampleAge = time.Minute

// census sorts a group's nodes and instances into the classes of upstream's
// clusterstate.Readiness. Each half is taken again only when what it rests on
// has changed, or one of its timers has run out.
type census struct {
	readiness
	nodesUntil time.Duration
	revision   uint64

	absent                         []absentee
	unregistered, longUnregistered int     // of the absent that the group owns
	failed                         []int32 // where in the list the instances with a creation error are
	instancesUntil                 time.Duration
}

type readiness struct {
	registered, ready, unready, notStarted int // of the nodes that the group owns
	allUnready                             int // of those and the rest
}

func (r *readiness) add(more *readiness) {
	r.registered += more.registered
	r.ready += more.ready
	r.unready += more.unready
	r.notStarted += more.notStarted
	r.allUnready += more.allUnready
}

// headcount is a block's part of the census.
type headcount struct {
	readiness
	until    time.Duration
	revision uint64 // of the provider's answers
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
	if revision := g.Revision(); l.thorough || revision != c.revision {
		c.revision, c.nodesUntil, c.instancesUntil = revision, longAgo, longAgo
	}
	if l.now >= c.nodesUntil {
		l.countNodes(g)
	}
	if l.now >= c.instancesUntil || g.deleting > 0 || !sameList(g.instances.current, g.instances.previous) {
		l.countInstances(g)
	}
}

func (l *loop) countNodes(g *group) {
	c := &g.census
	c.readiness, c.nodesUntil = readiness{}, sim.Never
	l.changes++
	for _, b := range g.blocks {
		revision := g.RevisionOf(b.id)
		if askAgain := l.thorough || revision != b.count.revision; askAgain || l.now >= b.count.until {
			b.count = headcount{until: sim.Never, revision: revision}
			l.countBlock(b, askAgain)
			b.rankAgain()
		}
		c.add(&b.count.readiness)
		c.nodesUntil = min(c.nodesUntil, b.count.until)
	}
}

// countBlock follows ClusterStateRegistry.updateReadinessStats. It asks the
// provider about new nodes, and about the others only if told to.
func (l *loop) countBlock(b *block, askAgain bool) {
	g, c := b.group, &b.count
	for n := range b.each(b.present) {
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
			c.until = min(c.until, started)
		default:
			c.unready += owned
			c.allUnready++
		}
	}
}

// deleted follows ClusterStateRegistry.hasCloudProviderInstance.
func (n *node) deleted() bool {
	switch n.presence {
	case cloudprovider.Present:
		return false
	case cloudprovider.Gone:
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
		n.block.count.until = min(n.block.count.until, stable+1)
	}
}

// countInstances follows getNotRegisteredNodes. An instance keeps its timer only
// if the last iteration found it absent too.
func (l *loop) countInstances(g *group) {
	c := &g.census
	c.unregistered, c.longUnregistered, c.failed, c.instancesUntil = 0, 0, c.failed[:0], sim.Never
	absent := l.findAbsent(g)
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

// findAbsent returns the absentees in order of ID. On its way through the list it
// notes the instances with a creation error.
func (l *loop) findAbsent(g *group) []absentee {
	absent, sorted := l.scratch.absent[:0], true
	list := g.instances.current
	for i := g.matched(list); i < len(list); i += 1 + g.matched(list[i+1:]) {
		in := list[i]
		if hasCreationError(in) {
			g.census.failed = append(g.census.failed, int32(i))
		}
		if (g.find(in.ID) == nil || g.machines != nil && l.misspelt(g, in.ID)) && l.expected(in) {
			sorted = sorted && (len(absent) == 0 || absent[len(absent)-1].id < in.ID)
			absent = append(absent, absentee{in.ID, l.now})
		}
	}
	if !sorted {
		slices.SortFunc(absent, func(a, b absentee) int { return cmp.Compare(a.id, b.id) })
	}
	return absent
}

// matched returns how many sound instances with a node the list begins with. Mostly
// that is nearly all.
func (g *group) matched(list []cloudprovider.Instance) int {
	i := 0
	for i < len(list) && g.machines == nil {
		number := blocks.Number(list[i].ID)
		for present := g.present(number); i < len(list) && blocks.Number(list[i].ID) == number; i++ {
			if list[i].Failed || !present.Has(list[i].ID) {
				return i
			}
		}
	}
	return i
}

// expected follows clusterstate.expectedToRegister.
func (l *loop) expected(in cloudprovider.Instance) bool {
	if in.State == cloudprovider.Unset {
		return !l.Settings.StatelessIsExempt
	}
	return in.State != cloudprovider.Deleting && !in.Failed || l.Settings.AnyInstanceIsUnregistered
}

func (l *loop) overdue(a absentee) bool { return l.now-a.since > l.flags.MaxProvisionTime }
