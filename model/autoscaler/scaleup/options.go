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
		for _, pool := range w.Named {
			if g := &o.groups[pool]; g.option != noOption && o.takes(g, p.Workload) {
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

// takes reports whether a pod of the workload fits on the group's template.
func (o *Orchestrator) takes(g *group, workload int32) bool {
	return o.misfit(g, workload).Kind == history.Fits
}

// misfit follows ScaleUpOrchestrator.SchedulablePodGroups.
func (o *Orchestrator) misfit(g *group, workload int32) history.Misfit {
	w := &o.Shapes.Workloads[workload]
	misfit := g.template.Misfit(w)
	if misfit.Kind == history.Fits && w.SpreadZones && o.Snapshot.Spread(workload).Room(g.template.Zone) == 0 {
		return history.Misfit{Kind: history.Skewed, Free: int64(g.template.Zone)}
	}
	return misfit
}

// markHelpfulGroups finds the groups on whose new nodes one of the pods could run. It
// goes by the pods' own pools, as many pools may each have a workload that waits.
func (o *Orchestrator) markHelpfulGroups(pods []kubeapi.Pods) {
	for i := range o.groups {
		g := &o.groups[i]
		if g.template, g.helps = nil, false; o.templates.Has(i) {
			g.template = o.templates.Template(i)
		}
	}
	for _, p := range pods {
		w := &o.Shapes.Workloads[p.Workload]
		for _, pool := range w.Named {
			g := &o.groups[pool]
			if g.template == nil {
				g.helps = g.helps || g.Shape.Misfit(w).Kind == history.Fits
			} else if misfit := o.misfit(g, p.Workload); misfit.Kind == history.Fits {
				g.helps = true
			} else {
				o.recordMisfit(g, p.Workload, misfit)
			}
		}
	}
}

// recordMisfit notes that the template refuses a workload, and whether a real node would.
func (o *Orchestrator) recordMisfit(g *group, workload int32, misfit history.Misfit) {
	if o.History.Listener != nil {
		told := misfit
		o.History.Tell(history.Remark{Topic: history.PodMisfits, Pool: g.Index, Workload: workload, Misfit: &told})
	}
	w := &o.Shapes.Workloads[workload]
	if g.Shape.Misfit(w).Kind != history.Fits {
		return
	}
	wrong := history.TemplateMisfit{
		Workload: int(workload), Source: g.template.Source, Misfit: misfit, Forgotten: o.templates.Forgotten(g.Index),
		NoZoneHelps: misfit.Kind == history.Skewed,
	}
	for zone := range (g.Shape.Zones & w.Zones).All() {
		wrong.NoZoneHelps = wrong.NoZoneHelps && o.Snapshot.Spread(workload).Room(zone) == 0
	}
	if !wrong.NoZoneHelps && g.LastTarget >= g.Max {
		return // the right template would not help
	}
	var cause history.Ref
	if wrong.Forgotten {
		cause = o.History.Last(history.Exits)
	}
	o.HoldMisfit(g.Index, wrong, cause)
}

// inVain returns why a real node refuses the pods that an option is for, if it refuses them all.
func (o *Orchestrator) inVain(option *option) *history.TemplateMisfit {
	g := option.group
	fits := func(p kubeapi.Pods) bool {
		return p.Count > 0 && g.Shape.Misfit(&o.Shapes.Workloads[p.Workload]).Kind == history.Fits
	}
	if slices.ContainsFunc(option.pods, fits) {
		return nil
	}
	workload := option.pods[0].Workload
	return &history.TemplateMisfit{
		Workload: int(workload), Source: g.template.Source, Misfit: g.Shape.Misfit(&o.Shapes.Workloads[workload]),
		Forgotten: o.templates.Forgotten(g.Index),
	}
}

// hasSeveralSizes reports whether the option's nodes are for pods that differ in their requests.
func (o *Orchestrator) hasSeveralSizes(option *option) bool {
	first := o.Shapes.Workloads[option.pods[0].Workload].Request
	return slices.ContainsFunc(option.pods, func(p kubeapi.Pods) bool {
		return p.Count > 0 && o.Shapes.Workloads[p.Workload].Request != first
	})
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
	case g.template == nil:
		o.History.Reach(branchSkipsTemplateless)
		return refuse(history.PassedOver)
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
