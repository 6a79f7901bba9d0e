package scaleup

import (
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchStartingCountsOnce = history.NewBranch("scale-up: a starting node and its placeholder count once")
	branchZeroIsNoLimit      = history.NewBranch("scale-up: a maximum of 0 for a total is no limit")
)

// resourcesLeft is what the cluster-wide limits leave for a scale-up.
type resourcesLeft struct {
	nodes  int
	totals autoscaling.Totals
}

func (r resourcesLeft) nodesOf(g *group) int { return min(r.nodes, r.totals.Nodes(g.NodeGroup)) }

// resourcesLeft follows resource.Manager.ResourcesLeft and GetCappedNewNodeCount.
func (o *Orchestrator) resourcesLeft() (resourcesLeft, error) {
	totals := autoscaling.Totals{
		Cores:  o.upperLimit(o.Flags.CoresTotal.Max),
		Memory: o.upperLimit(o.Flags.MemoryTotal.Max * autoscaling.Gibibyte),
	}
	for _, limit := range o.Flags.GPUTotal {
		totals.GPUs = append(totals.GPUs, o.upperLimit(limit.Max))
	}
	allNodes, allUpcoming := 0, 0
	for i := range o.groups {
		g, readiness, listed := &o.groups[i], o.state.Readiness(i), len(o.Snapshot.Nodes(i))
		upcoming := o.state.Upcoming(i) + g.salvo
		nodes := listed + upcoming
		if o.state.Upcoming(i) > 0 {
			if readiness.NotStarted > 0 {
				o.History.Reach(branchStartingCountsOnce)
			}
			nodes -= readiness.NotStarted
		}
		allNodes, allUpcoming = allNodes+nodes, allUpcoming+upcoming
		if !o.Settings.TotalsFromNodes {
			size, err := g.TargetSize()
			if err != nil {
				return resourcesLeft{}, err
			}
			unowned := listed - readiness.Registered
			nodes = max(0, size) + unowned
		}
		totals.Add(-nodes, g.NodeGroup)
	}
	if o.Flags.MaxNodesTotal > 0 && !o.Settings.NodeLimitCountsAll {
		allNodes = o.ReadyNodes() + allUpcoming
	}
	return resourcesLeft{o.nodesAllowed(allNodes), totals}, nil
}

// upperLimit reads the upper end of cores-total, memory-total or gpu-total.
func (o *Orchestrator) upperLimit(most int64) int64 {
	if most == 0 && !o.Settings.TotalsFromNodes {
		o.History.Reach(branchZeroIsNoLimit)
		return autoscaling.Unbounded
	}
	return most
}

// nodesAllowed returns how many nodes max-nodes-total allows on top of these.
func (o *Orchestrator) nodesAllowed(nodes int) int {
	if o.Flags.MaxNodesTotal == 0 {
		return autoscaling.NoLimit
	}
	return max(0, o.Flags.MaxNodesTotal-nodes)
}
