package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// longAgo is before every instant of a run, by more than any setting.
const longAgo = -sim.Never / 2

var (
	branchRefreshFailed    = history.NewBranch("loop: the provider's refresh fails")
	branchStateFailed      = history.NewBranch("loop: the cluster state cannot be updated")
	branchClusterUnhealthy = history.NewBranch("loop: the cluster is unhealthy")
	branchLeftoverTaint    = history.NewBranch("loop: start-up removes a leftover taint")
)

// loop is the main loop and its memory.
type loop struct {
	*life
	provider cloudprovider.Provider
	groups   []group

	// now is when this iteration began. Its timers are all judged against it.
	now     time.Duration
	running bool
	// cleanedUp says that the first iteration has dealt with the last process's taints.
	cleanedUp bool

	// changes counts the changes to what the packing of pods and the search for
	// unneeded nodes depend on. While it stands still their results are reused.
	changes uint64
	// quietUntil is when iterations may next have something to do.
	quietUntil time.Duration
	// thorough turns all such reuse off. A traced run is thorough, so that a test
	// can hold the two ways against each other.
	thorough bool

	pending   kubeapi.PendingPods
	sketch    sketch
	islands   []island
	planner   planner
	deletions deletions
	cooldown  cooldown
	pace      pace
	holds     holds
	scratch   scratch
}

// scratch is buffers that steps reuse, so that a quiet iteration allocates nothing.
type scratch struct {
	groups       []*group
	absent       []absentee
	pods, toHelp []kubeapi.Pods
	needs        []int32 // by workload; all 0 between uses
	bins         bins
	byRank       [ranks][]*shortlist
	chosen       []candidate
}

func newLoop(life *life, provider cloudprovider.Provider) *loop {
	l := &loop{
		life: life, provider: provider, groups: make([]group, len(life.pod.pools)),
		changes: 1, thorough: life.History.Tracing,
		planner:  planner{lastRun: longAgo, shortestGap: max(life.flags.UnneededTime, 1)},
		cooldown: noCooldown,
	}
	for i := range l.groups {
		l.groups[i] = group{
			Group: provider.Group(i), Pool: life.pod.pools[i],
			index: i, size: life.Shapes.Nodes[i], busy: l.busyFrom(life.Shapes.Nodes[i]), cooldown: noCooldown,
		}
		l.groups[i].machines, _ = l.groups[i].Group.(cloudprovider.Machines)
	}
	l.sketch.kin = kinOf(l.Shapes.Workloads)
	l.findIslands()
	if now := l.Engine.Now(); l.Settings.StartsInCooldown {
		l.cooldown = cooldown{added: now, deleted: now, failed: now}
	}
	return l
}

func (l *loop) start() {
	if !l.Settings.NoInstanceCache {
		l.startInstanceRefresh()
	}
	l.processes.Go(tick.Loop, func() {
		for {
			l.pause()
			l.now, l.health.lastActivity = l.Engine.Now(), l.Engine.Now()
			if l.skipsIteration() {
				l.iterationEnded(true)
				continue
			}
			nextEvent := l.Engine.Next()
			l.running = true
			ok := l.iterate()
			l.recordBlock()
			l.iterationEnded(ok)
			l.settleHolds()
			l.quietUntil = l.findQuiet(nextEvent)
		}
	})
}

// iterate follows upstream's StaticAutoscaler.RunOnce, and reports whether the
// health check counts the iteration as a success.
func (l *loop) iterate() (ok bool) {
	l.History.Say(history.Iteration)
	if !l.cleanedUp {
		l.cleanedUp = true
		l.removeLeftoverTaints()
	}
	l.observe()
	if !l.flags.ScaleUpFromZero && l.readyNodes() == 0 {
		l.forgetUnneeded()
		l.cutShort(l.api.Staleness())
		return true
	}
	if err := l.provider.Refresh(); err != nil {
		l.History.Reach(branchRefreshFailed)
		l.fail(l.History.Last(history.BadReads))
		return false
	}
	if err := l.updateState(); err != nil {
		l.History.Reach(branchStateFailed)
		l.forgetUnneeded()
		l.fail(l.History.Last(history.BadReads))
		return false
	}
	ok = l.act()
	// The status ConfigMap is written on the loop, with no deadline; a failure is only logged.
	_ = l.api.Read(sim.Never)
	return ok
}

// act is the part of an iteration that changes things: repairs, then scale-up,
// then scale-down.
func (l *loop) act() (ok bool) {
	l.sayUnregistered()
	for _, step := range [...]func(*loop) outcome{
		(*loop).removeUnregistered,
		(*loop).requireHealth,
		(*loop).removeFailed,
		(*loop).fixSizes,
		(*loop).scaleUpForPods,
		(*loop).scaleDown,
		(*loop).scaleUpToMin,
	} {
		if result := step(l); result != carryOn {
			return result == done
		}
	}
	return true
}

// requireHealth stops all scaling in a cluster with too many unready nodes.
func (l *loop) requireHealth() outcome {
	if l.clusterHealthy() {
		return carryOn
	}
	l.History.Reach(branchClusterUnhealthy)
	l.forgetUnneeded()
	l.hold(history.NoPool, history.ClusterUnhealthy, history.Ref{})
	return done
}

// outcome is what a step means for the rest of its iteration.
type outcome uint8

const (
	carryOn outcome = iota
	done
	failed
)

// fail notes why an iteration ends in an error.
func (l *loop) fail(cause history.Ref) {
	l.health.trouble = cause
	l.cutShort(cause)
}

// removeLeftoverTaints follows StaticAutoscaler.cleanUpIfRequired. It makes one
// attempt, also on nodes whose VM is still being deleted.
func (l *loop) removeLeftoverTaints() {
	l.observe()
	for i := range l.groups {
		g := &l.groups[i]
		for n := range g.nodes() {
			if n.Taints&kubeapi.ToBeDeleted == 0 {
				continue
			}
			covered := (!l.Settings.UntaintsOwnNodesOnly || l.ownsNode(g, n.ID)) && (!l.Settings.UntaintsReadyNodesOnly || n.Ready)
			if covered {
				l.History.Reach(branchLeftoverTaint)
				_ = l.api.SetTaint(i, n.ID, kubeapi.ToBeDeleted, false)
			}
		}
	}
	l.restoreUnneeded()
}

// together runs the n calls of fn side by side, and waits for them all.
func (l *loop) together(n int, fn func(i int)) {
	var finished sim.Signal
	left := n
	for i := range n {
		l.processes.Go(tick.Loop, func() {
			fn(i)
			left--
			if left == 0 {
				finished.Raise(l.Engine)
			}
		})
	}
	finished.Wait(l.Engine, sim.Never)
}

// decide records what the loop is about to ask of a group's provider.
func (l *loop) decide(g *group, kind history.DecisionKind, nodes, pods int, cause history.Ref) history.Ref {
	return l.History.AddDecision(history.Decision{
		Entry: history.Because(g.index, cause), Kind: kind, Nodes: nodes, Target: g.lastRead, Pods: pods,
	})
}

// settle records how a decision ended, and returns err.
func (l *loop) settle(decision history.Ref, err error) error {
	if err != nil {
		l.History.Decisions[decision.Index].Err = err.Error()
	}
	return err
}

// blockedBy names what has most likely held up an iteration that has not ended: the
// decision that took most of its time, or the last thing that it did, or else a
// deletion that holds a lock.
func (l *loop) blockedBy() history.Ref {
	h, latest := l.History, history.Ref{}
	half := (l.Engine.Now() - l.now) / 2
	for i := len(h.Decisions) - 2; i >= 0 && h.Decisions[i].At >= l.now; i-- {
		if h.Decisions[i+1].At-h.Decisions[i].At > half {
			return history.Ref{Table: history.Decisions, Index: int32(i)}
		}
	}
	if len(l.deletions.inProgress) > 0 {
		latest = l.deletions.inProgress[0].decision
	}
	for _, ref := range [...]history.Ref{h.Last(history.Decisions), h.Last(history.BadReads), l.api.Staleness()} {
		if e := h.Entry(ref); e.At >= l.now && e.Seq > h.Entry(latest).Seq {
			latest = ref
		}
	}
	return latest
}

// recordBlock ends the running iteration in the history, which shows it only if it took long.
func (l *loop) recordBlock() {
	if l.running && l.Engine.Now()-l.now > time.Minute {
		l.History.AddSpan(history.LoopBlocked, l.now, l.blockedBy())
	}
	l.running = false
}

// closeRecords ends what the history shows as going on in this process.
func (l *loop) closeRecords() {
	l.recordBlock()
	l.History.CloseSpan(&l.health.failingSpan)
	l.History.CloseSpan(&l.pace.spin)
	l.dropHolds()
	for _, d := range l.deletions.inProgress {
		l.History.Decisions[d.decision.Index].Err = history.Interrupted
	}
	for i := range l.groups {
		l.endBackoff(&l.groups[i])
	}
}
