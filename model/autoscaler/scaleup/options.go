package scaleup

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchGroupUnhealthy    = history.NewBranch("scale-up: a group is unhealthy")
	branchNoGroup           = history.NewBranch("scale-up: a pool is no node group")
	branchSkipsTemplateless = history.NewBranch("scale-up: a group without a template is passed over")
	branchAtLimit           = history.NewBranch("scale-up: a limit of the cluster leaves no room")
)

// option follows expander.Option: a way to help pending pods with more nodes in one group.
type option struct {
	group   *group
	similar []*group
	nodes   int
	pods    []kubeapi.Pods // those that fit on the new nodes
}

const noOption = -1

// computeOptions follows filterValidScaleUpNodeGroups and ComputeExpansionOption.
// Each option that it returns has at least one node.
func (o *Orchestrator) computeOptions(pods []kubeapi.Pods, left resourcesLeft, now time.Duration) []option {
	o.markHelpfulGroups(pods)
	var options []option
	for i := range o.groups {
		g := &o.groups[i]
		g.option = noOption
		if o.canGrow(g, left, now) {
			g.option = len(options)
			options = append(options, option{group: g})
		}
	}
	if options == nil {
		return nil
	}
	for _, p := range pods {
		w := &o.Shapes.Workloads[p.Workload]
		for _, pool := range w.Pools {
			if g := &o.groups[pool]; g.option != noOption && g.takes(w) {
				options[g.option].pods = append(options[g.option].pods, p)
			}
		}
	}
	for i := range options {
		option := &options[i]
		option.similar = o.similarGroups(option, options)
		o.estimate(option, o.nodeLimit(option, left))
	}
	return slices.DeleteFunc(options, func(o option) bool { return o.nodes == 0 })
}

// takes reports whether a pod of the workload fits on a new node of the group.
func (g *group) takes(w *kubeapi.Workload) bool { return w.Fit(&g.template, 1) > 0 }

// markHelpfulGroups finds the groups on whose new nodes one of the pods could run. It
// goes by the pods' own pools, as many pools may each have a workload that waits.
func (o *Orchestrator) markHelpfulGroups(pods []kubeapi.Pods) {
	for i := range o.groups {
		o.groups[i].template, o.groups[i].helps = o.state.Template(i), false
	}
	unmarked := len(o.groups)
	for i := 0; i < len(pods) && unmarked > 0; i++ {
		w := &o.Shapes.Workloads[pods[i].Workload]
		for _, pool := range w.Pools {
			switch g := &o.groups[pool]; {
			case g.helps:
			case g.takes(w):
				g.helps = true
				unmarked--
			case w.Fit(&kubeapi.Host{Pool: pool, Free: g.Allocatable}, 1) > 0:
				o.Hold(pool, history.TemplateTooSmall)
			}
		}
	}
}

// canGrow reports whether the group may scale up and would help one of the pods.
func (o *Orchestrator) canGrow(g *group, left resourcesLeft, now time.Duration) bool {
	refuse := func(kind history.SpanKind) bool {
		if g.helps {
			o.Hold(g.Index, kind)
		}
		return false
	}
	switch {
	case !o.state.IsNodeGroupHealthy(g.Index):
		o.History.Reach(branchGroupUnhealthy)
		return refuse(history.PoolUnhealthy)
	case !g.Exists() && g.Max > g.Min:
		o.History.Reach(branchNoGroup)
		return refuse(history.NoGroup)
	case !g.Exists() || o.state.IsBackedOff(g.Index, now):
		return false
	case !o.state.HasTemplate(g.Index):
		o.History.Reach(branchSkipsTemplateless)
		return refuse(history.NoTemplate)
	}
	switch size, err := g.TargetSize(); {
	case err != nil:
		if g.helps {
			o.HoldBecause(g.Index, history.LoopCutShort, o.History.Last(history.BadReads))
		}
		return false
	case size >= g.Max:
		return refuse(history.BelievedAtMax)
	case left.nodesOf(g) == 0:
		o.History.Reach(branchAtLimit)
		return refuse(history.ClusterAtLimit)
	}
	return g.helps
}

// nodeLimit follows the estimator's thresholdBasedEstimationLimiter.
func (o *Orchestrator) nodeLimit(option *option, left resourcesLeft) int {
	limit := cmp.Or(o.Flags.MaxNodesPerScaleUp, autoscaling.NoLimit)
	if o.Settings.EstimateIgnoresLimits {
		return limit
	}
	headroom := option.group.headroom()
	for _, other := range option.similar {
		headroom = min(headroom+other.headroom(), limit)
	}
	return min(limit, headroom, left.nodes)
}

// headroom follows the estimator's sngCapacityThreshold.
func (g *group) headroom() int {
	size, err := g.TargetSize()
	if err != nil {
		return 0
	}
	return max(0, g.Max-size)
}
