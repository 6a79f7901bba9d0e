package autoscaler

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// newPodAge is how old the oldest pod must be for a scale-up (core.allPodsAreNew).
const newPodAge = 2 * time.Second

var (
	branchPodsNew        = history.NewBranch("scale-up: all pods are too new")
	branchGroupUnhealthy = history.NewBranch("scale-up: a group is unhealthy")
	branchIncreaseFailed = history.NewBranch("scale-up: IncreaseSize fails")
	branchToMin          = history.NewBranch("scale-up: a group is lifted to its min")
)

// increase is one group's part of a scale-up.
type increase struct {
	group *group
	from  int
	nodes int
}

// scaleUpForPods is the scale-up step of an iteration.
func (l *loop) scaleUpForPods() outcome {
	l.countUpcoming()
	l.packPending()
	l.cooldown.skipOnce = l.Settings.AwaitedNodesHoldScaleDown && len(l.sketch.awaited) > 0
	for _, pool := range l.sketch.awaited {
		l.hold(pool, history.AwaitingNodes, history.Ref{})
	}
	if len(l.sketch.awaited) > 0 {
		l.History.Say(history.PodsAwaitNodes)
	}
	pods, oldest := l.podsToHelp()
	switch {
	case len(pods) == 0:
		l.History.Say(history.NoPods)
		return carryOn
	case l.flags.MaxNodesTotal > 0 && l.readyNodes() >= l.flags.MaxNodesTotal:
		l.hold(history.NoPool, history.ClusterAtLimit, history.Ref{})
		return carryOn
	case l.now-oldest.Created < newPodAge:
		l.History.Reach(branchPodsNew)
		l.History.Say(history.PodsTooNew)
		l.cooldown.skipOnce = true
		return carryOn
	}
	result := carryOn
	for budget := l.Engine.Now() + l.flags.SalvoBudget; len(pods) > 0; {
		pods, result = l.scaleUp(pods, oldest.Cause)
		if result != done || !l.flags.SalvoScaleUp || l.Engine.Now() >= budget {
			break
		}
	}
	if l.Settings.ScaleUpCarriesOn {
		return carryOn
	}
	return result
}

// podsToHelp returns the pods that found no room and are old enough, by
// workload, and the oldest of them.
func (l *loop) podsToHelp() (pods []kubeapi.Pods, oldest kubeapi.Cohort) {
	pods, needs := l.scratch.toHelp[:0], l.scratch.needs
	for _, cohort := range l.sketch.unplaced {
		if l.now-cohort.Created <= l.flags.NewPodScaleUpDelay {
			if l.flags.NewPodScaleUpDelay > 0 {
				l.hold(history.NoPool, history.PodsDelayed, history.Ref{})
			}
			continue
		}
		if len(pods) == 0 || cohort.Created < oldest.Created {
			oldest = cohort
		}
		if needs[cohort.Workload] == 0 {
			pods = append(pods, cohort.Pods)
		}
		needs[cohort.Workload] += cohort.Count
	}
	for i, p := range pods {
		pods[i].Count, needs[p.Workload] = needs[p.Workload], 0
	}
	l.scratch.toHelp = pods
	return pods, oldest
}

// scaleUp follows ScaleUpOrchestrator.ScaleUp: it grows the one best group, and
// those that are balanced with it. It returns the pods that this leaves out.
func (l *loop) scaleUp(pods []kubeapi.Pods, cause history.Ref) ([]kubeapi.Pods, outcome) {
	if l.lacksTemplate() {
		return pods, failed
	}
	l.sayPods(pods)
	room, err := l.clusterRoom()
	if err != nil {
		l.fail(l.History.Last(history.BadReads))
		return pods, failed
	}
	began := l.Engine.Now()
	options := l.options(pods, room, began)
	if len(options) == 0 {
		l.History.Say(history.NoOption)
		return pods, carryOn
	}
	best := l.expand(options)
	plan, err := l.balance(best, min(best.nodes, room.nodesOf(best.group)))
	if err != nil {
		l.fail(l.History.Last(history.BadReads))
		return pods, failed
	}
	if len(plan) == 0 {
		return pods, carryOn
	}
	if result := l.execute(plan, history.ScaleUp, best.podCount(), began, cause); result != done {
		return pods, result
	}
	for _, helped := range best.pods {
		pods = addPods(pods, kubeapi.Pods{Workload: helped.Workload, Count: -helped.Count})
	}
	return slices.DeleteFunc(pods, func(p kubeapi.Pods) bool { return p.Count == 0 }), done
}

// balance follows BalancingNodeGroupSetProcessor.BalanceScaleUpBetweenGroups:
// each node goes to the smallest group that is under its max.
func (l *loop) balance(best *option, nodes int) ([]increase, error) {
	plan := make([]increase, 0, 1+len(best.similar))
	for _, g := range append([]*group{best.group}, best.similar...) {
		size, err := g.targetSize()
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
			if size := in.from + in.nodes; size < in.group.Max && (smallest == nil || size < smallest.from+smallest.nodes) {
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

// execute follows scaleUpExecutor.ExecuteScaleUps. Only complete success counts
// as a scale-up, though the groups that were increased keep their requests.
func (l *loop) execute(plan []increase, kind history.DecisionKind, pods int, began time.Duration, cause history.Ref) outcome {
	var trouble history.Ref
	grow := func(i int) {
		g, nodes := plan[i].group, plan[i].nodes
		why := cause
		if kind == history.ScaleUpToMin {
			why = l.History.Size(g.index)
		}
		l.sayIncrease(plan[i], kind)
		decision := l.decide(g, kind, nodes, pods, why)
		if l.settle(decision, g.IncreaseSize(nodes, decision)) != nil {
			l.History.Reach(branchIncreaseFailed)
			if l.Settings.BackoffFromReturn {
				began = l.Engine.Now()
			}
			l.backOff(g, began, history.IncreaseFailed, decision)
			trouble = decision
			return
		}
		now := l.Engine.Now()
		g.request = request{g.request.increase + nodes, now + l.flags.MaxProvisionTime, decision}
		g.cooldown.added = now
		if l.flags.SalvoScaleUp {
			g.salvo += nodes
		}
	}
	if l.flags.ParallelScaleUp && len(plan) > 1 {
		l.together(len(plan), grow)
	} else {
		for i := 0; i < len(plan) && trouble.Table == history.None; i++ {
			grow(i)
		}
	}
	if trouble.Table != history.None {
		l.health.trouble = trouble
		return failed
	}
	l.recalculate()
	l.cooldown.added = l.now
	l.productive()
	return done
}

// scaleUpToMin follows ScaleUpOrchestrator.ScaleUpToNodeGroupMinSize.
func (l *loop) scaleUpToMin() outcome {
	if !l.flags.EnforceMinSize {
		return carryOn
	}
	result := failed
	if room, err := l.clusterRoom(); err == nil {
		result = l.liftToMin(room)
	} else {
		l.health.trouble = l.History.Last(history.BadReads)
	}
	if l.Settings.ScaleUpCarriesOn {
		return carryOn
	}
	return result
}

func (l *loop) liftToMin(room clusterRoom) outcome {
	began := l.Engine.Now()
	var plan []increase
	for i := range l.groups {
		g := &l.groups[i]
		size, err := g.targetSize()
		if err != nil || !g.exists() || !l.healthy(g) || g.backedOff(began) {
			continue
		}
		// Upstream holds max-nodes-total against this group's size alone.
		room.nodes = l.nodesAllowed(size)
		if nodes := min(g.Min-size, room.nodesOf(g)); nodes > 0 {
			l.History.Reach(branchToMin)
			plan = append(plan, increase{g, size, nodes})
		}
	}
	if len(plan) == 0 {
		return carryOn
	}
	return l.execute(plan, history.ScaleUpToMin, 0, began, history.Ref{})
}
