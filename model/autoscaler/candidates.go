package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/internal/blocks"
	"github.com/azscalesim/azscalesim/sim"
)

// deletionTime is how long a to-be-deleted taint is taken at its word
// (actuation.MaxCloudProviderNodeDeletionTime).
const deletionTime = 5 * time.Minute

// rank is the order of upstream's sorting processors: empty nodes first, and
// within each kind those that were unneeded before.
type rank uint8

const (
	emptyAgain rank = iota
	emptyNew
	usedAgain
	usedNew
	ranks
)

func (r rank) empty() bool { return r <= emptyNew }
func (r rank) again() bool { return r == emptyAgain || r == usedAgain }

// ranking is the nodes of a block that might be unneeded.
type ranking struct {
	lists [ranks]shortlist
	// It stands until this instant, as long as these two stay as they were.
	until    time.Duration
	unneeded blocks.Set
	upcoming bool
}

// shortlist is the candidates of one block and rank.
type shortlist struct {
	block *block
	rank  rank
	nodes blocks.Set

	// The planner's verdict: which are unneeded, what they cost their island, and
	// the last instant at which none of them has waited long enough.
	unneeded blocks.Set
	cost     int64
	due      time.Duration
}

// rankAgain notes a change to something that the block's ranking rests on.
func (b *block) rankAgain() { b.ranking.until = longAgo }

// rankCandidates empties the unneeded set. It returns the nodes that might go
// in again, and how many of those are empty.
func (l *loop) rankCandidates() (byRank *[ranks][]*shortlist, empty int) {
	byRank = &l.scratch.byRank
	for r := range byRank {
		byRank[r] = byRank[r][:0]
	}
	for i := range l.groups {
		g := &l.groups[i]
		for _, b := range g.blocks {
			r, before := &b.ranking, b.unneeded
			b.unneeded = 0
			if !g.shrinkable || g.tooBusy(b.mostRoom) {
				continue
			}
			if l.thorough || l.now >= r.until || r.unneeded != before || r.upcoming != (g.upcoming > 0) {
				l.rankBlock(b, before)
			}
			l.planner.settledUntil = min(l.planner.settledUntil, r.until)
			empty += (r.lists[emptyAgain].nodes | r.lists[emptyNew].nodes).Len()
			for rank := range ranks {
				if list := &r.lists[rank]; list.nodes != 0 {
					byRank[rank] = append(byRank[rank], list)
				}
			}
		}
	}
	return byRank, empty
}

// rankBlock follows eligibility.Checker.FilterOutUnremovable.
func (l *loop) rankBlock(b *block, unneeded blocks.Set) {
	g, r := b.group, &b.ranking
	r.until, r.unneeded, r.upcoming = sim.Never, unneeded, g.upcoming > 0
	var empty, used blocks.Set
	for n := range b.each(b.present) {
		switch heldUntil := max(n.beingDeletedUntil(), n.unremovableUntil); {
		case g.tooBusy(n.room()), !n.owned, g.hidden(n):
		case n.leaving && l.flags.ParallelDrain, !n.Ready && !l.flags.UnreadyEnabled:
		case l.now < heldUntil:
			r.until = min(r.until, heldUntil)
		case n.Used.Pods == 0 && n.lastGuest() == 0:
			empty.Add(n.ID)
		default:
			used.Add(n.ID)
		}
	}
	for i, nodes := range [ranks]blocks.Set{
		emptyAgain: empty & unneeded, emptyNew: empty &^ unneeded,
		usedAgain: used & unneeded, usedNew: used &^ unneeded,
	} {
		r.lists[i] = shortlist{block: b, rank: rank(i), nodes: nodes}
	}
}

// tooBusy reports whether a node with that much room is too well used to remove.
func (g *group) tooBusy(room kubeapi.Resources) bool {
	return room.CPU <= g.busy.CPU || room.Memory <= g.busy.Memory
}

// busyFrom returns the most room that a node of that size can have and still be
// too well used (Checker.isNodeBelowUtilizationThreshold).
func (l *loop) busyFrom(size kubeapi.Resources) kubeapi.Resources {
	room := func(size int64) int64 {
		// The product is split, so that it cannot overflow.
		one, threshold := int64(release.One), int64(l.flags.UtilizationThreshold)
		rest := size % one * threshold
		used := size/one*threshold + rest/one
		if rest%one != 0 || l.Settings.ThresholdIsUnneeded {
			used++
		}
		return size - used
	}
	return kubeapi.Resources{CPU: room(size.CPU), Memory: room(size.Memory)}
}

// beingDeletedUntil follows actuation.IsNodeBeingDeleted.
func (n *node) beingDeletedUntil() time.Duration {
	if n.Taints&kubeapi.ToBeDeleted == 0 {
		return longAgo
	}
	return n.TaintedAt + deletionTime
}
