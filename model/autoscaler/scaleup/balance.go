package scaleup

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/autoscaler/template"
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
		refused := func(p kubeapi.Pods) bool { return !o.takes(other, p.Workload) }
		if other != option.group && o.areSimilar(option.group.template, other.template) &&
			!slices.ContainsFunc(option.pods, refused) {
			o.History.Reach(branchBalanced)
			similar = append(similar, other)
		}
	}
	return similar
}

// ignoredLabels differ between similar groups (CreateAzureNodeInfoComparator).
var ignoredLabels = []string{
	"agentpool", "kubernetes.azure.com/agentpool", "poolName", "aksEngineVersion", "creationSource", "resourceNameSuffix",
	"kubernetes.azure.com/node-image-version", "kubernetes.azure.com/consolidated-additional-properties",
}

// areSimilar follows IsCloudProviderNodeInfoSimilar.
func (o *Orchestrator) areSimilar(a, b *template.Template) bool {
	differs := func(key string) bool {
		first, inFirst := a.Label(key)
		second, inSecond := b.Label(key)
		return !inFirst || !inSecond || first != second
	}
	if len(o.Flags.BalancingLabels) > 0 {
		return !slices.ContainsFunc(o.Flags.BalancingLabels, differs)
	}
	// A kubelet reports resources and labels that no guess has.
	if (a.Source == history.FromGuess) != (b.Source == history.FromGuess) {
		return false
	}
	ignored := func(key string) bool {
		return slices.Contains(ignoredLabels, key) || slices.Contains(o.Flags.BalancingIgnoreLabels, key)
	}
	for _, labels := range [...]map[string]string{a.Labels, b.Labels} {
		for key := range labels {
			if !ignored(key) && differs(key) {
				return false
			}
		}
	}
	sameSize := a.VMSize == b.VMSize ||
		ignored("node.kubernetes.io/instance-type") && ignored("beta.kubernetes.io/instance-type")
	first, second := a.Capacity, b.Capacity
	first.Memory, second.Memory = 0, 0
	return sameSize && first == second && near(a.Capacity.Memory, b.Capacity.Memory, o.Flags.MemoryRatio) &&
		allNear(a.Allocatable, b.Allocatable, o.Flags.AllocatableRatio) && allNear(a.Free, b.Free, o.Flags.FreeRatio)
}

func near(a, b int64, ratio release.Decimal) bool {
	return a == b || fraction(max(a, b)-min(a, b), max(a, b)) <= ratio
}

func allNear(a, b kubeapi.Resources, ratio release.Decimal) bool {
	return near(a.CPU, b.CPU, ratio) && near(a.Memory, b.Memory, ratio) && near(a.GPUs, b.GPUs, ratio)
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
