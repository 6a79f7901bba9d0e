package scaledown

import (
	"math"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

// This file follows upstream's unneeded.Nodes and unremovable.Nodes. Their timers are
// in each node's Memory.

var (
	branchMinKeepsNode = history.NewBranch("scale-down: min keeps an unneeded node")
	branchUnready      = history.NewBranch("scale-down: an unready node is unneeded")
	branchTimersReset  = history.NewBranch("scale-down: every timer starts again")
)

// addUnneeded keeps the node's timer if it was unneeded before.
func (p *Planner) addUnneeded(n *snapshot.Node, empty bool) {
	if !n.Memory.Unneeded {
		p.startTimer(n, p.Clock.Now())
	}
	if n.Taints&kubeapi.ToBeDeleted != 0 {
		p.History.Reach(branchOldTaint)
	}
	wait := p.Flags.UnneededTime
	if !n.Ready {
		p.History.Reach(branchUnready)
		wait = p.Flags.UnreadyTime
	}
	p.unneeded = append(p.unneeded, Candidate{n, n.Memory.UnneededSince + wait, empty})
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

func (p *Planner) markUnremovable(n *snapshot.Node) {
	memory := n.Memory
	memory.Unneeded, memory.UnremovableUntil = false, p.Clock.Now()+p.Flags.UnremovableRecheck
	p.Snapshot.Remember(n, memory)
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
	p.unneeded, p.unneededCount = p.unneeded[:0], 0
}

func (p *Planner) logUnneeded() {
	if p.History.Listener == nil {
		return
	}
	for _, c := range p.unneeded {
		since := c.Memory.UnneededSince
		p.History.Tell(history.Remark{Topic: history.Unneeded, Pool: c.Pool, VM: int(c.ID), For: p.Clock.Now() - since})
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
	if len(p.unneeded) == 0 {
		return nil
	}
	for _, d := range p.Deletions {
		p.groups[d.Pool].spare--
	}
	left := p.limitsLeft()
	most := max(p.Flags.MaxScaleDownParallelism, p.Flags.MaxEmptyBulkDelete) // no budget takes more
	p.removable = p.removable[:0]
	for _, c := range p.unneeded {
		if !p.Clock.After(c.removableAfter) {
			continue
		}
		if len(p.removable) >= most {
			p.History.Reach(branchCropped)
			break
		}
		g, spare := p.Groups[c.Pool], &p.groups[c.Pool].spare
		if *spare <= 0 || left.Nodes(g) == 0 {
			p.History.Reach(branchMinKeepsNode)
			continue
		}
		*spare--
		left.Add(-1, g)
		p.removable = append(p.removable, c)
	}
	return p.removable
}

// limitsLeft follows resource.LimitsFinder.LimitsLeft: what scale-down may take before
// the cluster is at the lower end of cores-total or memory-total.
func (p *Planner) limitsLeft() autoscaling.Totals {
	left := autoscaling.Totals{Cores: -p.Flags.CoresTotal.Min, Memory: -p.Flags.MemoryTotal.Min * autoscaling.Gibibyte}
	if left == (autoscaling.Totals{}) {
		return autoscaling.Totals{Cores: math.MaxInt64, Memory: math.MaxInt64}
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
