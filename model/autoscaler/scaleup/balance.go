package scaleup

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchBalanced    = history.NewBranch("scale-up: similar groups are balanced")
	branchNotBalanced = history.NewBranch("scale-up: there are several options, and balancing is off")
)

// similarGroups follows ComputeSimilarNodeGroups.
func (o *Orchestrator) similarGroups(option *option, all []option) []*group {
	if !o.Flags.BalanceSimilar {
		if len(all) > 1 {
			o.History.Reach(branchNotBalanced)
		}
		return nil
	}
	var similar []*group
	for i := range all {
		other := all[i].group
		refused := func(p kubeapi.Pods) bool { return !other.takes(&o.Shapes.Workloads[p.Workload]) }
		if other != option.group && areSimilar(option.group, other) && !slices.ContainsFunc(option.pods, refused) {
			o.History.Reach(branchBalanced)
			similar = append(similar, other)
		}
	}
	return similar
}

// areSimilar follows IsCloudProviderNodeInfoSimilar. Spot nodes carry a label of
// their own, and so are not like the others.
func areSimilar(a, b *group) bool {
	near := func(a, b, perMille int64) bool { return (max(a, b)-min(a, b))*1000 <= max(a, b)*perMille }
	sameCapacity := a.Allocatable.CPU == b.Allocatable.CPU && a.Allocatable.Pods == b.Allocatable.Pods &&
		near(a.Allocatable.Memory, b.Allocatable.Memory, 15)
	return a.Spot == b.Spot && sameCapacity && near(a.template.Free.CPU, b.template.Free.CPU, 50)
}

// balance follows BalancingNodeGroupSetProcessor.BalanceScaleUpBetweenGroups:
// each node goes to the smallest group that is under its max.
func balance(best *option, nodes int) ([]increase, error) {
	plan := make([]increase, 0, 1+len(best.similar))
	for _, g := range append([]*group{best.group}, best.similar...) {
		size, err := g.TargetSize()
		if err != nil {
			return nil, err
		}
		plan = append(plan, increase{group: g, from: size})
	}
	slices.SortStableFunc(plan, func(a, b increase) int { return cmp.Compare(a.from, b.from) })
	for range nodes {
		var smallest *increase
		for i := range plan {
			in := &plan[i]
			if in.to() < in.group.Max && (smallest == nil || in.to() < smallest.to()) {
				smallest = in
			}
		}
		if smallest == nil {
			break
		}
		smallest.nodes++
	}
	return slices.DeleteFunc(plan, func(in increase) bool { return in.nodes == 0 }), nil
}

func (in *increase) to() int { return in.from + in.nodes }
