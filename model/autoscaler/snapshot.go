package autoscaler

import (
	"iter"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
)

// node is a Node as an iteration sees it, and what the loop remembers of it.
type node struct {
	kubeapi.Node
	block *block

	unneededSince    time.Duration
	unremovableUntil time.Duration
	misspelt         bool // the history already says so
	notStarted       bool
	leaving          bool // its deletion was in progress when the iteration began

	// What the provider said of it, once asked.
	asked, owned bool
	presence     cloudprovider.Presence
}

// block is the nodes of a group whose IDs are neighbours. What a step has worked
// out about them is kept here, and stands until one of them changes.
type block struct {
	group    *group
	id       int32 // any of its IDs
	revision uint64
	present  blocks.Set
	unneeded blocks.Set

	// mostRoom is the most of each resource that any of the nodes has free.
	mostRoom kubeapi.Resources
	// vacancies is how many more pods they could take, on a uniform island.
	vacancies int64

	count   headcount
	ranking ranking

	// drawnOn says that the sketch has changed the block, and hosts that it has put pending pods on it.
	drawnOn, hosts bool
	// drawn is the nodes as the sketch has them, and blank as they are.
	drawn, blank sheet

	nodes [blocks.Size]node // those that are not present mean nothing
}

// each yields the nodes of the set, in order of ID.
func (b *block) each(set blocks.Set) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for i := range set.Places() {
			if !yield(&b.nodes[i]) {
				return
			}
		}
	}
}

// nodes yields this iteration's snapshot of the group, in order of ID.
func (g *group) nodes() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for _, b := range g.blocks {
			for n := range b.each(b.present) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// present returns the nodes of a block, by its number.
func (g *group) present(number int) blocks.Set {
	if number < 0 || number >= len(g.byNumber) || g.byNumber[number] == nil {
		return 0
	}
	return g.byNumber[number].present
}

// find returns the node with that ID, or nil.
func (g *group) find(id int32) *node {
	if number := blocks.Number(id); g.present(number).Has(id) {
		return &g.byNumber[number].nodes[blocks.Place(id)]
	}
	return nil
}

// observe copies what has changed from the informers and the deletion tracker,
// so that the iteration keeps one picture even if a call blocks it.
func (l *loop) observe() {
	view := l.api.View()
	stale := l.deletions.changed
	for i := range l.groups {
		if g := &l.groups[i]; g.revision != view.Pools[i].Revisions.Latest() {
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

// snapshot copies the blocks of a pool that have changed.
func (l *loop) snapshot(g *group, pool *kubeapi.NodePool) {
	if g.nodeCount != len(pool.Nodes) {
		g.census.instancesUntil = longAgo
	}
	g.revision, g.nodeCount, g.census.nodesUntil = pool.Revisions.Latest(), len(pool.Nodes), longAgo
	done := 0
	for rest := pool.Nodes; len(rest) > 0; done++ {
		id := rest[0].ID
		b := l.blockAt(g, done, id)
		if revision := pool.Revisions.Of(id); b.revision != revision || l.thorough {
			b.revision = revision
			b.copyFrom(rest)
		}
		rest = rest[b.present.Len():]
	}
	for done < len(g.blocks) {
		g.dropBlock(len(g.blocks) - 1)
	}
}

// blockAt makes the ID's block the i'th of the group. Those that it passes have lost all their nodes.
func (l *loop) blockAt(g *group, i int, id int32) *block {
	number := blocks.Number(id)
	for i < len(g.blocks) && g.blocks[i].number() < number {
		g.dropBlock(i)
	}
	if i < len(g.blocks) && g.blocks[i].number() == number {
		return g.blocks[i]
	}
	for len(g.byNumber) <= number {
		g.byNumber = append(g.byNumber, nil)
	}
	b := new(block)
	b.group, b.id = g, id
	g.byNumber[number], g.blocks = b, slices.Insert(g.blocks, i, b)
	return b
}

func (g *group) dropBlock(i int) {
	g.byNumber[g.blocks[i].number()], g.blocks = nil, slices.Delete(g.blocks, i, i+1)
}

func (b *block) number() int { return blocks.Number(b.id) }

// copyFrom takes the block's nodes from the head of a list.
func (b *block) copyFrom(list []kubeapi.Node) {
	g, before := b.group, b.present
	b.present, b.blank.open, b.vacancies = 0, 0, 0
	var most kubeapi.Resources
	for i := 0; i < len(list) && blocks.Number(list[i].ID) == b.number(); i++ {
		id := list[i].ID
		n := &b.nodes[blocks.Place(id)]
		if !before.Has(id) {
			*n = node{block: b}
		}
		b.present.Add(id)
		n.Node = list[i]
		room := g.size.Minus(1, n.Used)
		b.blank.room[blocks.Place(id)] = room
		most = kubeapi.Resources{CPU: max(most.CPU, room.CPU), Memory: max(most.Memory, room.Memory), Pods: max(most.Pods, room.Pods)}
		if n.Schedulable() {
			b.vacancies += g.podsPerNode - n.Used.Pods
			if room.Covers(g.leastPod) {
				b.blank.open.Add(id)
			}
		}
	}
	if b.present != before {
		g.census.instancesUntil = longAgo
	}
	b.drawn, b.mostRoom, b.count.until = b.blank, most, longAgo
	b.rankAgain()
}
