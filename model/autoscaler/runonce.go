package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterstate"
	"github.com/azscalesim/azscalesim/model/autoscaler/scaledown"
	"github.com/azscalesim/azscalesim/model/autoscaler/scaleup"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/autoscaler/template"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// How old the oldest pod must be for a scale-up, and the oldest that asks for a GPU (core.allPodsAreNew).
const (
	newPodAge    = 2 * time.Second
	newGPUPodAge = 30 * time.Second
)

var (
	branchRefreshFailed    = history.NewBranch("loop: the provider's refresh fails")
	branchStateFailed      = history.NewBranch("loop: the cluster state cannot be updated")
	branchClusterUnhealthy = history.NewBranch("loop: the cluster is unhealthy")
	branchLeftoverTaint    = history.NewBranch("loop: start-up removes a leftover taint")
	branchPodsNew          = history.NewBranch("scale-up: all pods are too new")
	branchEmptyCluster     = history.NewBranch("loop: a cluster with no ready node is left alone")
	branchTaintStays       = history.NewBranch("loop: start-up leaves a leftover taint")
	branchNoTaint          = history.NewBranch("loop: start-up passes over a node without a taint")
	branchSalvoGoesOn      = history.NewBranch("scale-up: a salvo goes on")
	branchPodsLeft         = history.NewBranch("scale-up: it ends with pods left over")
	branchCarriesOn        = history.NewBranch("loop: it goes on after a scale-up")
	branchScaleDownOff     = history.NewBranch("scale-down: it is turned off")
	branchCooldown         = history.NewBranch("scale-down: a cool-down holds it back")
)

// staticAutoscaler follows upstream's core.StaticAutoscaler.
type staticAutoscaler struct {
	autoscaling.Context
	provider     cloudprovider.Provider
	clusterState *clusterstate.Registry
	templates    *template.Provider
	podList      *scaleup.PodListProcessor
	orchestrator *scaleup.Orchestrator
	planner      *scaledown.Planner
	actuator     *scaledown.Actuator

	// initialized says that the first iteration has dealt with the last process's taints.
	initialized bool
	// cooldown counts without scale-down-delay-type-local.
	cooldown autoscaling.Cooldown
	// The last two are about one iteration. scaleDownDisabled holds its scale-down back,
	// and scaled says that it scaled up or began a scale-down.
	scaleDownDisabled, scaled bool
}

func newStaticAutoscaler(p *process, provider cloudprovider.Provider) *staticAutoscaler {
	a := &staticAutoscaler{provider: provider, cooldown: autoscaling.NoCooldown, Context: autoscaling.Context{
		Engine: p.Engine, Processes: p.processes, History: p.History, Settings: p.Settings, Flags: p.flags,
		API: p.api,
	}}
	ctx := &a.Context
	a.PodRules, a.Shapes = snapshot.NewPodRules(p.Shapes, p.Settings, &a.Clock)
	config := snapshot.Config{Shapes: a.Shapes, Rules: a.PodRules, Clock: &a.Clock}
	for i, pool := range p.pools {
		config.Groups = append(config.Groups, ctx.AddGroup(provider.Group(i), pool, optionsOf(p.Scenario, p.flags, i)))
	}
	if p.PlainSnapshot || a.Engine.Luck != nil {
		a.Snapshot = snapshot.NewPlain(config, a.Engine)
	} else {
		a.Snapshot = snapshot.NewIncremental(config)
	}
	priority := func(pool int) int { return p.Scenario.Pools[pool].ExpanderPriority }
	a.clusterState = clusterstate.NewRegistry(ctx)
	a.CauseOfHold = a.clusterState.LikeliestCause
	a.templates = template.NewProvider(ctx, p.Scenario, &p.pod.past)
	a.podList = scaleup.NewPodListProcessor(ctx, a.clusterState, a.templates)
	a.orchestrator = scaleup.NewOrchestrator(ctx, a.clusterState, a.templates, &p.pod.choice, priority)
	a.planner, a.actuator = scaledown.NewPlanner(ctx, a.clusterState), scaledown.NewActuator(ctx)
	if now := a.Engine.Now(); a.Settings.StartsInCooldown {
		a.cooldown = autoscaling.Cooldown{Added: now, Deleted: now, Failed: now}
	}
	return a
}

// RunOnce follows StaticAutoscaler.RunOnce. The health check counts any outcome but
// Failed as a success.
func (a *staticAutoscaler) RunOnce() autoscaling.Outcome {
	a.History.Say(history.Iteration)
	a.scaleDownDisabled, a.scaled = false, false
	if !a.initialized {
		a.cleanUp()
	}
	if !a.reachesAPIServer() {
		return a.Abort(a.API.Outage())
	}
	a.obtainNodeLists()
	if !a.Flags.ScaleUpFromZero && a.ReadyNodes() == 0 { // actOnEmptyCluster
		a.History.Reach(branchEmptyCluster)
		a.planner.CleanUpUnneededNodes()
		a.CutShort(a.API.Staleness())
		return autoscaling.Done
	}
	if err := a.provider.Refresh(); err != nil {
		a.History.Reach(branchRefreshFailed)
		a.History.Say(history.Failing)
		return a.Abort(a.History.Last(history.BadReads))
	}
	if err := a.clusterState.UpdateNodes(); err != nil {
		a.History.Reach(branchStateFailed)
		a.History.Say(history.Failing)
		a.planner.CleanUpUnneededNodes()
		return a.Abort(a.History.Last(history.BadReads))
	}
	a.untaintParkedNodes()
	for pool := range a.Groups {
		a.templates.Update(pool)
	}

	outcome := a.removeOldUnregisteredNodes()
	if outcome == autoscaling.Continue {
		outcome = a.checkClusterHealth()
	}
	if outcome == autoscaling.Continue {
		outcome = a.deleteCreatedNodesWithErrors()
	}
	if outcome == autoscaling.Continue {
		outcome = a.fixNodeGroupSize()
	}
	if outcome == autoscaling.Continue {
		outcome = a.scaleUp()
	}
	if outcome == autoscaling.Continue {
		outcome = a.scaleDown()
	}
	if outcome == autoscaling.Continue && a.Flags.EnforceMinSize {
		outcome = a.postScaleUp(a.orchestrator.ScaleUpToNodeGroupMinSize())
	}
	// The status ConfigMap is written on the loop, with no deadline; a failure is only logged.
	_ = a.API.Read(sim.Never)
	return outcome
}

// cleanUp follows StaticAutoscaler.cleanUpIfRequired. It makes one
// attempt, also on nodes whose VM is still being deleted.
func (a *staticAutoscaler) cleanUp() {
	a.initialized = true
	a.obtainNodeLists()
	for pool, g := range a.Groups {
		for _, n := range a.Snapshot.Nodes(pool) {
			switch {
			case n.Taints&kubeapi.ToBeDeleted == 0:
				a.History.Reach(branchNoTaint)
			case a.Settings.UntaintsOwnNodesOnly && !g.Identify(n.ID).Owned:
				a.History.Reach(branchTaintStays)
			case a.Settings.UntaintsReadyNodesOnly && !n.Ready:
				a.History.Reach(branchTaintStays)
			default:
				a.History.Reach(branchLeftoverTaint)
				_ = a.API.SetTaint(pool, n.ID, kubeapi.ToBeDeleted, false)
			}
		}
	}
	a.planner.LoadFromExistingTaints()
}

// obtainNodeLists reads the informers' nodes and pods, and the deletions in progress.
func (a *staticAutoscaler) obtainNodeLists() {
	view := a.API.View()
	a.Pending = append(a.Pending[:0], view.Pending.Cohorts...)
	a.Deletions = append(a.Deletions[:0], a.actuator.InProgress()...)
	a.Snapshot.Update(view, a.Deletions)
}

// checkClusterHealth stops all scaling in a cluster with too many unready nodes.
func (a *staticAutoscaler) checkClusterHealth() autoscaling.Outcome {
	if a.clusterState.IsClusterHealthy() {
		return autoscaling.Continue
	}
	a.History.Reach(branchClusterUnhealthy)
	a.History.Say(history.Unhealthy)
	a.planner.CleanUpUnneededNodes()
	a.Hold(history.NoPool, history.ClusterUnhealthy)
	return autoscaling.Done
}

// scaleUp adds the upcoming nodes, filters the pending pods, and scales up for the rest.
func (a *staticAutoscaler) scaleUp() autoscaling.Outcome {
	a.clusterState.UpdateUpcomingNodes()
	if a.Flags.SalvoScaleUp {
		a.orchestrator.BeginSalvo()
	}
	list := a.podList.Process()
	a.scaleDownDisabled = list.Awaiting && a.Settings.AwaitedNodesHoldScaleDown
	switch {
	case len(list.Pods) == 0:
		a.History.Say(history.NoPods)
		return autoscaling.Continue
	case a.Flags.MaxNodesTotal > 0 && a.ReadyNodes() >= a.Flags.MaxNodesTotal:
		a.Hold(history.NoPool, history.ClusterAtLimit)
		return autoscaling.Continue
	case a.Clock.Before(list.Oldest + newPodAge), list.HasGPUPods && a.Clock.Before(list.OldestGPU+newGPUPodAge): // allPodsAreNew
		a.History.Reach(branchPodsNew)
		a.History.Say(history.PodsTooNew)
		a.scaleDownDisabled = true
		return autoscaling.Continue
	}
	salvoEnd := a.Engine.Now() + a.Flags.SalvoBudget
	for pods := list.Pods; ; {
		var outcome autoscaling.Outcome
		pods, outcome = a.orchestrator.ScaleUp(pods, list.Cause)
		next := a.postScaleUp(outcome)
		salvoGoesOn := a.Flags.SalvoScaleUp && len(pods) > 0 && a.Engine.Now() < salvoEnd
		if outcome != autoscaling.Done || !salvoGoesOn {
			if len(pods) > 0 {
				a.History.Reach(branchPodsLeft)
			}
			return next
		}
		a.History.Reach(branchSalvoGoesOn)
	}
}

// postScaleUp notes a scale-up's outcome, and returns what that means for the iteration.
func (a *staticAutoscaler) postScaleUp(outcome autoscaling.Outcome) autoscaling.Outcome {
	if outcome == autoscaling.Done {
		a.cooldown.Added, a.scaled = a.Clock.Now(), true
	}
	if a.Settings.ScaleUpCarriesOn {
		if outcome == autoscaling.Done {
			a.History.Reach(branchCarriesOn)
		}
		return autoscaling.Continue
	}
	return outcome
}

// scaleDown finds the unneeded nodes, also during a cool-down, and deletes those that are due.
func (a *staticAutoscaler) scaleDown() autoscaling.Outcome {
	if !a.Flags.ScaleDownEnabled {
		a.History.Reach(branchScaleDownOff)
		return autoscaling.Continue
	}
	a.planner.UpdateClusterState()
	outcome := autoscaling.Continue
	if !a.isScaleDownInCooldown() {
		switch a.actuator.StartDeletion(a.planner.NodesToDelete()) {
		case scaledown.NodeDeleteStarted:
			a.cooldown.Deleted, a.scaled = a.Clock.Now(), true
			a.clusterState.Recalculate()
		case scaledown.TimedOut:
			a.cooldown.Failed, outcome = a.Clock.Now(), autoscaling.Done
		case scaledown.Error:
			a.cooldown.Failed, outcome = a.Clock.Now(), autoscaling.Failed
		}
	} else {
		a.History.Reach(branchCooldown)
	}
	a.planner.UpdateSoftDeletionTaints()
	return outcome
}

func (a *staticAutoscaler) isScaleDownInCooldown() bool {
	return a.scaleDownDisabled || !a.Flags.DelayTypeLocal && a.Clock.Before(a.cooldown.End(a.Flags))
}

// checkInvariants panics if a component's state is not as its comments say.
func (a *staticAutoscaler) checkInvariants() {
	a.clusterState.CheckInvariants()
	a.planner.CheckInvariants()
	a.actuator.CheckInvariants()
	if incremental, ok := a.Snapshot.(*snapshot.Incremental); ok {
		incremental.CheckInvariants()
	}
}
