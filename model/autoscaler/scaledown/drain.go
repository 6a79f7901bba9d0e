package scaledown

import (
	"errors"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

// The pace of a drain (actuation.Evictor).
const (
	evictionRetry    = 10 * time.Second
	evictionPoll     = 5 * time.Second
	evictionHeadroom = 30 * time.Second
)

var (
	branchDrained       = history.NewBranch("scale-down: a node is drained")
	branchEvictionFails = history.NewBranch("scale-down: an eviction fails")
	branchBudgetRefuses = history.NewBranch("scale-down: a budget makes a drain fail")
	branchPodsLinger    = history.NewBranch("scale-down: a drain waits for pods to go")

	errNotEmpty = errors.New("the node is no longer empty")
	errBlocked  = errors.New("a pod now blocks the drain")
	errPodsStay = errors.New("its pods did not go in time")
)

// drainNode follows Evictor.DrainNode. If it returns nil, the node has no pods but expendable ones.
func (a *Actuator) drainNode(d snapshot.Deletion) error {
	view := a.API.View()
	i, found := view.Pools[d.Pool].Find(d.ID)
	if !found {
		return nil
	}
	node := view.Pools[d.Pool].Nodes[i]
	a.PodRules.Filter(d.Pool, &node)
	passed := func(t time.Duration) bool { return a.Engine.Now() > t }
	switch {
	case node.Used.Pods == 0:
		a.evictDaemonSets(d)
		return nil
	case !d.Drain:
		return errNotEmpty
	case a.PodRules.Blocker(&node, node.Pods, view.Workloads, passed).Kind != history.Unblocked:
		return errBlocked
	}
	a.History.Reach(branchDrained)
	stages := a.Flags.DrainStages
	if len(stages) == 0 {
		stages = []release.DrainStage{{Grace: time.Duration(a.Flags.MaxGracefulTermination) * time.Second}}
	}
	// Each stage has the pods from its priority up to the next one's. The first also has those below.
	for i, stage := range stages {
		e := kubeapi.Eviction{
			Priorities: a.PodRules.Seen, Grace: stage.Grace, DaemonSets: a.Flags.EvictDaemonSetsIfUsed,
		}
		if i > 0 {
			e.From = max(e.From, int32(stage.Priority))
		}
		if i+1 < len(stages) {
			e.To = int32(stages[i+1].Priority) - 1
		}
		if err := a.evict(d, e); err != nil {
			return err
		}
		if err := a.waitForPods(d, e); err != nil {
			return err
		}
	}
	return nil
}

// evictDaemonSets is for a node with no other pods. Nothing waits for them, and a failure is only logged.
func (a *Actuator) evictDaemonSets(d snapshot.Deletion) {
	wanted := d.Drain && a.Flags.EvictDaemonSetsIfUsed || !d.Drain && a.Flags.EvictDaemonSetsIfEmpty
	if wanted && a.Groups[d.Pool].Shape.DaemonSets != nil {
		_ = a.API.Evict(d.Pool, d.ID, kubeapi.Eviction{Priorities: a.PodRules.Seen, DaemonSets: true}, d.Decision)
	}
}

// evict tries again until every pod is evicted, or max-pod-eviction-time is up.
func (a *Actuator) evict(d snapshot.Deletion, e kubeapi.Eviction) error {
	for giveUp := a.Engine.Now() + a.Flags.MaxPodEvictionTime; ; {
		err := a.API.Evict(d.Pool, d.ID, e, d.Decision)
		if err == nil {
			return nil
		}
		a.History.Reach(branchEvictionFails)
		a.Engine.Sleep(evictionRetry)
		if a.Engine.Now() >= giveUp {
			if refusal := (*kubeapi.BudgetError)(nil); errors.As(err, &refusal) {
				a.recordRefusal(d, refusal.Workload)
			}
			return err
		}
	}
}

// recordRefusal notes that the node stays from its failed drain until it can be due again.
func (a *Actuator) recordRefusal(d snapshot.Deletion, workload int32) {
	a.History.Reach(branchBudgetRefuses)
	blocker := history.Blocker{Kind: history.EvictionRefused, Workload: workload}
	a.History.Tell(history.Remark{Topic: history.DrainFailed, Pool: d.Pool, VM: int(d.ID), Workload: workload})
	until := a.Engine.Now() + a.Groups[d.Pool].Options.UnneededTime + 2*a.Flags.ScanInterval
	a.History.AddBlocked(history.Blocked{
		Pool: d.Pool, ID: d.ID, Blocker: blocker, Since: a.History.Entry(d.Decision).At, Until: until,
	}, 0, 0)
}

func (a *Actuator) waitForPods(d snapshot.Deletion, e kubeapi.Eviction) error {
	for giveUp := a.Engine.Now() + e.Grace + evictionHeadroom; a.Engine.Now() < giveUp; a.Engine.Sleep(evictionPoll) {
		if pods, err := a.API.PodsOn(d.Pool, d.ID, e.Priorities); err == nil && pods == 0 {
			return nil
		}
		a.History.Reach(branchPodsLinger)
	}
	return errPodsStay
}
