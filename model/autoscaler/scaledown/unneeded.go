package scaledown

import (
	"iter"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

// This file follows upstream's unneeded.Nodes and unremovable.Nodes. Their timers are
// in each node's Memory.

var (
	branchNoPlace      = history.NewBranch("scale-down: a node's pods fit nowhere else")
	branchBlocked      = history.NewBranch("scale-down: a pod blocks a drain")
	branchOldTaint     = history.NewBranch("scale-down: a node with an old taint is unneeded again")
	branchMinKeepsNode = history.NewBranch("scale-down: min keeps an unneeded node")
	branchUnready      = history.NewBranch("scale-down: an unready node is unneeded")
	branchTimersReset  = history.NewBranch("scale-down: every timer starts again")
)

// updateUnneeded follows unneeded.Nodes.Update, for one class. A removable node keeps its
// timer or gets one, and a node that was not tried loses it.
func (p *Planner) updateUnneeded(class snapshot.Class, removals snapshot.Removals) {
	if class == emptyUnneeded || class == usedUnneeded {
		for n := removals.FirstUntried; n != nil; n = p.candidates.Next(class, n) {
			p.drop(n)
		}
		return
	}
	if removals.Removable == 0 {
		return
	}
	unremovable := removals.Unremovable
	for n := range snapshot.Each(p.candidates, class) {
		switch {
		case n == removals.FirstUntried:
			return
		case len(unremovable) > 0 && n == unremovable[0].Node:
			unremovable = unremovable[1:]
		default:
			p.startTimer(n, p.Clock.Now())
			if n.Taints&kubeapi.ToBeDeleted != 0 {
				p.History.Reach(branchOldTaint)
			}
		}
	}
}

func (p *Planner) startTimer(n *snapshot.Node, since time.Duration) {
	memory := n.Memory
	memory.Unneeded, memory.UnneededSince = true, since
	p.Snapshot.Remember(n, memory)
}

// drop ends the node's timer, if it has one.
func (p *Planner) drop(n *snapshot.Node) {
	if n.Memory.Unneeded {
		memory := n.Memory
		memory.Unneeded = false
		p.Snapshot.Remember(n, memory)
	}
}

func (p *Planner) markUnremovable(v snapshot.Verdict) {
	memory, now := v.Memory, p.Clock.Now()
	memory.Unneeded, memory.UnremovableUntil = false, now+p.Flags.UnremovableRecheck
	if b := v.Blocker; b.Kind != history.Unblocked {
		p.History.Tell(history.Remark{
			Topic: history.Undrainable, Pool: v.Pool, VM: int(v.ID), Workload: b.Workload, Blocker: b.Kind,
		})
	}
	if v.HasPlace {
		p.History.Reach(branchBlocked)
		blocked := history.Blocked{
			Pool: v.Pool, ID: v.ID, Blocker: v.Blocker, Since: now, Until: memory.UnremovableUntil,
		}
		memory.BlockedRow = p.History.AddBlocked(blocked, memory.BlockedRow, 2*p.Flags.ScanInterval)
	} else {
		p.History.Reach(branchNoPlace)
	}
	p.Snapshot.Remember(v.Node, memory)
}

// CleanUpUnneededNodes follows Planner.CleanUpUnneededNodes: every timer starts again.
func (p *Planner) CleanUpUnneededNodes() {
	if p.unneededCount == 0 {
		return
	}
	for pool := range p.groups {
		for _, n := range p.Snapshot.Nodes(pool) {
			p.drop(n)
		}
	}
	p.History.Reach(branchTimersReset)
	p.unneededCount = 0
}

func (p *Planner) logUnneeded() {
	for _, class := range candidateClasses {
		for n := range snapshot.Each(p.candidates, class) {
			if n.Memory.Unneeded {
				length := p.Clock.Now() - n.Memory.UnneededSince
				p.History.Tell(history.Remark{Topic: history.Unneeded, Pool: n.Pool, VM: int(n.ID), For: length})
			}
		}
	}
}

// The classes of checkTimer.
const (
	notDue snapshot.Class = iota
	dueEmpty
	dueUsed
)

// checkTimer finds the nodes that have been unneeded for long enough.
func (p *Planner) checkTimer(n *snapshot.Node) snapshot.Class {
	if !n.Memory.Unneeded {
		return notDue
	}
	options := &p.Groups[n.Pool].Options
	wait := options.UnneededTime
	if !n.Ready {
		p.History.Reach(branchUnready)
		wait = options.UnreadyTime
	}
	switch {
	case !p.Clock.After(n.Memory.UnneededSince + wait):
		return notDue
	case isEmpty(n):
		return dueEmpty
	default:
		return dueUsed
	}
}

// removableNodes follows unneeded.Nodes.RemovableAt. It returns the nodes that have
// been unneeded for long enough and that the minimums allow to go, empty ones first.
func (p *Planner) removableNodes() []Candidate {
	for i, g := range p.Groups {
		p.groups[i].spare = 0
		if size, err := g.TargetSize(); err == nil {
			p.groups[i].spare = size - g.Min
		}
	}
	if p.unneededCount == 0 {
		return nil
	}
	for _, d := range p.Deletions {
		p.groups[d.Pool].spare--
	}
	for pool := range p.groups {
		p.timers.Update(pool)
	}
	left := p.limitsLeft()
	most := max(p.Flags.MaxScaleDownParallelism, p.Flags.MaxEmptyBulkDelete) // no budget takes more
	p.removable = p.removable[:0]
	for _, class := range [...]snapshot.Class{dueEmpty, dueUsed} {
		for n := range p.due(class) {
			switch g, spare := p.Groups[n.Pool], &p.groups[n.Pool].spare; {
			case len(p.removable) >= most+len(p.risky):
				p.History.Reach(branchCropped)
				return p.removable
			case *spare <= 0 || left.Nodes(g) == 0:
				p.History.Reach(branchMinKeepsNode)
			default:
				*spare--
				left.Add(-1, g)
				p.removable = append(p.removable, Candidate{n, class == dueEmpty})
			}
		}
	}
	return p.removable
}

// due yields the nodes of a class of checkTimer group by group, which is how upstream's budgets take them.
func (p *Planner) due(class snapshot.Class) iter.Seq[*snapshot.Node] {
	return func(yield func(*snapshot.Node) bool) {
		if p.Engine.Luck == nil {
			snapshot.Each(p.timers, class)(yield)
			return
		}
		nodes := slices.Collect(snapshot.Each(p.timers, class))
		turn := func(n *snapshot.Node) int {
			return slices.IndexFunc(nodes, func(first *snapshot.Node) bool { return first.Pool == n.Pool })
		}
		byGroup := func(a, b *snapshot.Node) int { return turn(a) - turn(b) }
		slices.Values(slices.SortedStableFunc(slices.Values(nodes), byGroup))(yield)
	}
}

// limitsLeft follows resource.LimitsFinder.LimitsLeft: what scale-down may take before
// the cluster is at the lower end of cores-total, memory-total or gpu-total.
func (p *Planner) limitsLeft() autoscaling.Totals {
	left := autoscaling.Totals{Cores: -p.Flags.CoresTotal.Min, Memory: -p.Flags.MemoryTotal.Min * autoscaling.Gibibyte}
	for _, limit := range p.Flags.GPUTotal {
		left.GPUs = append(left.GPUs, -limit.Min)
	}
	if left.Cores == 0 && left.Memory == 0 && left.GPUs == nil {
		return autoscaling.Totals{Cores: autoscaling.Unbounded, Memory: autoscaling.Unbounded}
	}
	for i, g := range p.Groups {
		staying := p.state.Upcoming(i)
		for _, n := range p.Snapshot.Nodes(i) {
			if !p.state.ReplacedByUpcoming(n) && !p.isBeingDeleted(n) {
				staying++
			}
		}
		left.Add(staying, g)
	}
	return left
}
