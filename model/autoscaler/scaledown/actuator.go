package scaledown

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

var (
	branchTaintFailed   = history.NewBranch("scale-down: tainting fails")
	branchDeleteFailed  = history.NewBranch("scale-down: a deletion fails and the taint comes off")
	branchCropped       = history.NewBranch("scale-down: a budget of parallelism holds nodes back")
	branchAwaitsDeletes = history.NewBranch("scale-down: the iteration waits for its deletes")
	branchDeleteStarts  = history.NewBranch("scale-down: a deletion starts")
	branchBatched       = history.NewBranch("scale-down: a deletion waits for the batcher")
)

// Actuator follows upstream's actuation.Actuator and its NodeDeletionTracker.
type Actuator struct {
	*autoscaling.Context
	// inProgress is oldest first, and within the two budgets of parallelism.
	inProgress []snapshot.Deletion
	// batches holds, by pool, those of inProgress that wait for the batcher.
	batches [][]snapshot.Deletion
	// lastFailed is the decision of the last deletion that failed.
	lastFailed history.Ref
	// idle is raised when inProgress becomes empty.
	idle sim.Signal
}

// Result follows status.ScaleDownResult.
type Result uint8

// The results of StartDeletion.
const (
	NoNodeDeleted Result = iota
	NodeDeleteStarted
	// TimedOut begins the cool-down after a failure, as Error does, but is no error.
	TimedOut
	Error
)

// NewActuator returns an actuator with no deletion in progress.
func NewActuator(ctx *autoscaling.Context) *Actuator {
	return &Actuator{Context: ctx, batches: make([][]snapshot.Deletion, len(ctx.Groups))}
}

// InProgress returns the deletions as they are now, oldest first.
func (a *Actuator) InProgress() []snapshot.Deletion { return a.inProgress }

// StartDeletion follows Actuator.StartDeletion: the empty nodes, then the others.
func (a *Actuator) StartDeletion(nodes []Candidate) Result {
	if nodes = a.cropNodes(nodes); len(nodes) == 0 {
		return NoNodeDeleted
	}
	empty := countEmpty(nodes)
	for _, part := range [...][]Candidate{nodes[:empty], nodes[empty:]} {
		if !a.taintNodes(part) {
			a.History.Reach(branchTaintFailed)
			a.Fail(a.API.Outage())
			return Error
		}
		for _, c := range part {
			a.deleteNodeAsync(c)
		}
	}
	if a.Settings.AwaitsEmptyDeletes && empty > 0 {
		return a.waitForEmptyNodesDeleted()
	}
	return NodeDeleteStarted
}

// budgets returns how many more deletions, and how many more drains, may be in progress.
func (a *Actuator) budgets() (all, drains int) {
	all, drains = a.Flags.MaxScaleDownParallelism-len(a.inProgress), a.Flags.MaxDrainParallelism
	for _, d := range a.inProgress {
		if d.Drain {
			drains--
		}
	}
	return all, drains
}

// cropNodes follows ScaleDownBudgetProcessor.CropNodes.
func (a *Actuator) cropNodes(nodes []Candidate) []Candidate {
	if len(nodes) == 0 {
		return nil
	}
	all, drains := a.budgets()
	allowed := max(0, min(len(nodes), all, countEmpty(nodes)+max(0, drains)))
	if allowed < len(nodes) {
		a.History.Reach(branchCropped)
	}
	return nodes[:allowed]
}

// waitForEmptyNodesDeleted follows the legacy ScaleDown.waitForEmptyNodesDeleted.
func (a *Actuator) waitForEmptyNodesDeleted() Result {
	a.History.Reach(branchAwaitsDeletes)
	a.lastFailed = history.Ref{}
	a.idle.Clear()
	switch inTime := a.idle.Wait(a.Engine, a.Engine.Now()+maxDeletionTime); {
	case !inTime:
		return TimedOut
	case a.lastFailed.Table != history.None:
		a.Fail(a.lastFailed)
		return Error
	default:
		return NodeDeleteStarted
	}
}

// taintNodes taints all the nodes or none.
func (a *Actuator) taintNodes(nodes []Candidate) bool {
	for i, c := range nodes {
		if a.API.SetTaint(c.Pool, c.ID, kubeapi.ToBeDeleted, true) != nil {
			for _, c := range nodes[:i] {
				a.untaint(c.Pool, c.ID)
			}
			return false
		}
	}
	return true
}

// untaint reads the node first, as the actuator's copy is older than the taint.
func (a *Actuator) untaint(pool int, id int32) {
	if a.API.Read(sim.Never) == nil {
		_ = a.API.SetTaint(pool, id, kubeapi.ToBeDeleted, false)
	}
}

// deleteNodeAsync follows Actuator.deleteNodesAsync, for one node.
func (a *Actuator) deleteNodeAsync(c Candidate) {
	a.History.Tell(history.Remark{Topic: history.RemovingNode, Pool: c.Pool, VM: int(c.ID), Count: int(c.Used.Pods)})
	decision := a.Decide(a.Groups[c.Pool], history.ScaleDown, 1, int(c.Used.Pods), a.History.LastScaleIn())
	d := snapshot.Deletion{Pool: c.Pool, ID: c.ID, Drain: !c.Empty, Decision: decision}
	a.History.Reach(branchDeleteStarts)
	a.inProgress = append(a.inProgress, d)
	// The dynamic delay is twice the time that a taint takes to show, which is none here.
	delay := a.Flags.DeleteDelayAfterTaint
	if a.Flags.DynamicDeleteDelay {
		delay = 0
	}
	a.Processes.GoAt(a.Engine.Now()+delay, tick.Actuator, func() {
		if err := a.drainNode(d); err != nil {
			a.endDeletion(d, err)
		} else {
			a.addToBatch(d)
		}
	})
}

// addToBatch follows NodeDeletionBatcher.AddNodes.
func (a *Actuator) addToBatch(d snapshot.Deletion) {
	if a.Flags.BatcherInterval == 0 {
		a.deleteFromProvider(d)
		return
	}
	a.History.Reach(branchBatched)
	waiting := &a.batches[d.Pool]
	if *waiting = append(*waiting, d); len(*waiting) == 1 {
		a.Engine.Sleep(a.Flags.BatcherInterval)
		batch := *waiting
		*waiting = nil
		a.deleteFromProvider(batch...)
	}
}

// deleteFromProvider deletes nodes of one group. Nothing checks later that the VMs went.
func (a *Actuator) deleteFromProvider(batch ...snapshot.Deletion) {
	g, ids := a.Groups[batch[0].Pool], make([]int32, len(batch))
	for i, d := range batch {
		ids[i] = d.ID
	}
	err := g.DeleteNodes(cloudprovider.Deletion{IDs: ids, Cause: batch[0].Decision})
	if err == nil {
		g.Cooldown.Deleted = a.Engine.Now()
	} else {
		g.Cooldown.Failed = a.Engine.Now()
	}
	for _, d := range batch {
		a.endDeletion(d, err)
	}
}

func (a *Actuator) endDeletion(d snapshot.Deletion, err error) {
	if a.RecordResult(d.Decision, err) != nil {
		a.History.Reach(branchDeleteFailed)
		a.lastFailed = d.Decision
		a.untaint(d.Pool, d.ID)
	}
	i := slices.Index(a.inProgress, d)
	if a.inProgress = slices.Delete(a.inProgress, i, i+1); len(a.inProgress) == 0 {
		a.idle.Raise(a.Engine)
	}
}

// CloseRecords marks the deletions in progress as interrupted, as the process exits.
func (a *Actuator) CloseRecords() {
	for _, d := range a.inProgress {
		a.History.Decisions[d.Decision.Index].Err = history.Interrupted
	}
}

// CheckInvariants panics unless the fields are as their comments say.
func (a *Actuator) CheckInvariants() {
	all, drains := a.budgets()
	a.Assert(len(a.inProgress) == 0 || all >= 0 && drains >= 0, "deletions keep to their budgets", a.inProgress)
	for pool, batch := range a.batches {
		for _, d := range batch {
			a.Assert(d.Pool == pool && slices.Contains(a.inProgress, d), "a batched deletion is in progress", d)
		}
	}
}
