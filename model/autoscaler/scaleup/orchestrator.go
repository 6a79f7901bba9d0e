// Package scaleup follows upstream's core/scaleup: which pods need nodes, which groups
// could help them with how many, and which of those grow.
package scaleup

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterstate"
	"github.com/azscalesim/azscalesim/model/autoscaler/template"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

var (
	branchNoTemplate     = history.NewBranch("machines: a group has no template")
	branchIncreaseFailed = history.NewBranch("scale-up: IncreaseSize fails")
	branchToMin          = history.NewBranch("scale-up: a group is lifted to its min")
	branchCapped         = history.NewBranch("scale-up: it goes up to a limit of the cluster")
	branchNotLifted      = history.NewBranch("scale-up: a group below its min cannot be lifted")
	branchIncreased      = history.NewBranch("scale-up: a group is increased")
	branchInParallel     = history.NewBranch("scale-up: groups are increased side by side")
)

// Orchestrator follows upstream's ScaleUpOrchestrator.
type Orchestrator struct {
	*autoscaling.Context
	state     *clusterstate.Registry
	templates *template.Provider
	random    *sim.Rand
	groups    []group // by pool
	bins      bins    // a buffer
}

// group is a node group as scale-up sees it.
type group struct {
	*autoscaling.NodeGroup
	// priority is for the expander of that name.
	priority int
	// salvo is how many nodes this iteration has asked for so far, with salvo-scale-up.
	salvo int
	// The rest is set for each computation of the options. helps says that one of the pods
	// could run on the template, and option is the group's index among them, or noOption.
	template *template.Template // nil if it has none
	helps    bool
	option   int
}

// increase is one group's part of a scale-up.
type increase struct {
	group  *group
	from   int
	nodes  int
	inVain *history.TemplateMisfit // for the record
}

// NewOrchestrator takes the expander's random stream, and its priority for each pool.
func NewOrchestrator(
	ctx *autoscaling.Context, state *clusterstate.Registry, templates *template.Provider,
	random *sim.Rand, priority func(pool int) int,
) *Orchestrator {
	o := &Orchestrator{
		Context: ctx, state: state, templates: templates, random: random, groups: make([]group, len(ctx.Groups)),
	}
	for i, g := range ctx.Groups {
		o.groups[i] = group{NodeGroup: g, priority: priority(i)}
	}
	return o
}

// BeginSalvo forgets the nodes that the last iteration asked for, which are upcoming by now.
func (o *Orchestrator) BeginSalvo() {
	for i := range o.groups {
		o.groups[i].salvo = 0
	}
}

// ScaleUp follows ScaleUpOrchestrator.ScaleUp: it grows the one best group, and those
// that are balanced with it. It returns the pods that this leaves out, and Done if it did grow.
func (o *Orchestrator) ScaleUp(pods []kubeapi.Pods, cause history.Ref) ([]kubeapi.Pods, autoscaling.Outcome) {
	if g := o.missingTemplate(); g != nil {
		o.History.Reach(branchNoTemplate)
		o.Hold(g.Index, history.NoTemplate)
		return pods, o.Fail(o.HeldBy(g.Index))
	}
	for _, p := range pods {
		o.History.Tell(history.Remark{
			Topic: history.PodsNeedNodes, Pool: history.NoPool, Workload: p.Workload, Count: int(p.Count),
		})
	}
	left, err := o.resourcesLeft()
	if err != nil {
		return pods, o.Abort(o.History.Last(history.BadReads))
	}
	began := o.Engine.Now()
	options := o.computeOptions(pods, left, began)
	if len(options) == 0 {
		o.History.Say(history.NoOption)
		return pods, autoscaling.Continue
	}
	best := o.bestOption(options)
	if best.nodes >= left.nodesOf(best.group) {
		o.History.Reach(branchCapped)
	}
	plan, err := balance(best, min(best.nodes, left.nodesOf(best.group)))
	if err != nil {
		return pods, o.Abort(o.History.Last(history.BadReads))
	}
	if len(plan) == 0 {
		return pods, autoscaling.Continue
	}
	if best.nodes > 1 && o.hasSeveralSizes(best) {
		o.History.Varies |= history.SeveralSizes
	}
	inVain := o.inVain(best)
	for i := range plan {
		plan[i].inVain = inVain
	}
	outcome := o.execute(plan, history.ScaleUp, kubeapi.CountPods(best.pods), began, cause)
	if outcome != autoscaling.Done {
		return pods, outcome
	}
	for _, helped := range best.pods {
		pods = kubeapi.AddPods(pods, kubeapi.Pods{Workload: helped.Workload, Count: -helped.Count})
	}
	return slices.DeleteFunc(pods, func(p kubeapi.Pods) bool { return p.Count == 0 }), autoscaling.Done
}

// missingTemplate returns a group that has none and needs one, for the cluster's totals
// or for its upcoming nodes. That fails every scale-up.
func (o *Orchestrator) missingTemplate() *group {
	for i := range o.groups {
		needed := o.state.Upcoming(i) > 0 || !o.Settings.TotalsFromNodes
		if g := &o.groups[i]; needed && g.Exists() && !o.templates.Has(i) {
			return g
		}
	}
	return nil
}

// ScaleUpToNodeGroupMinSize follows ScaleUpOrchestrator.ScaleUpToNodeGroupMinSize.
// It returns Done if it did grow a group.
func (o *Orchestrator) ScaleUpToNodeGroupMinSize() autoscaling.Outcome {
	left, err := o.resourcesLeft()
	if err != nil {
		return o.Fail(o.History.Last(history.BadReads))
	}
	began := o.Engine.Now()
	var plan []increase
	for i := range o.groups {
		g := &o.groups[i]
		size, err := g.TargetSize()
		if err != nil || !g.Exists() || !o.state.IsNodeGroupHealthy(i) || o.state.IsBackedOff(i, began) {
			if size < g.Min {
				o.History.Reach(branchNotLifted)
			}
			continue
		}
		// Upstream holds max-nodes-total against this group's size alone.
		left.nodes = o.nodesAllowed(size)
		if nodes := min(g.Min-size, left.nodesOf(g)); nodes > 0 {
			o.History.Reach(branchToMin)
			plan = append(plan, increase{group: g, from: size, nodes: nodes})
		}
	}
	if len(plan) == 0 {
		return autoscaling.Continue
	}
	return o.execute(plan, history.ScaleUpToMin, 0, began, history.Ref{})
}

// execute follows scaleUpExecutor.ExecuteScaleUps. Only complete success counts
// as a scale-up, though the groups that were increased keep their requests.
func (o *Orchestrator) execute(
	plan []increase, kind history.DecisionKind, pods int, began time.Duration, cause history.Ref,
) autoscaling.Outcome {
	var failure history.Ref
	grow := func(i int) {
		g, from, nodes := plan[i].group, plan[i].from, plan[i].nodes
		topic, why := history.Growing, cause
		if kind == history.ScaleUpToMin {
			topic, why = history.GrowingToMin, o.History.Size(g.Index)
		}
		o.History.Tell(history.Remark{Topic: topic, Pool: g.Index, From: from, Size: from + nodes, Max: g.Max})
		decision := o.Decide(g.NodeGroup, kind, nodes, pods, why)
		o.History.Decisions[decision.Index].InVain = plan[i].inVain
		if o.RecordResult(decision, g.IncreaseSize(nodes, decision)) != nil {
			o.History.Reach(branchIncreaseFailed)
			if o.Settings.BackoffFromReturn {
				began = o.Engine.Now()
			}
			o.state.Backoff(g.Index, began, history.IncreaseFailed, decision)
			failure = decision
			return
		}
		o.History.Reach(branchIncreased)
		o.state.RegisterScaleUp(g.Index, nodes, decision)
		g.Cooldown.Added = o.Engine.Now()
		if o.Flags.SalvoScaleUp {
			g.salvo += nodes
		}
	}
	if o.Flags.ParallelScaleUp && len(plan) > 1 {
		o.History.Reach(branchInParallel)
		o.InParallel(len(plan), grow)
	} else {
		for i := 0; i < len(plan) && failure.Table == history.None; i++ {
			grow(i)
		}
	}
	if failure.Table != history.None {
		return o.Fail(failure)
	}
	o.state.Recalculate()
	return autoscaling.Done
}
