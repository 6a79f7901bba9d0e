package azure

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

var (
	deleteSurvived = history.NewBranch("azure: VMs survive their delete")
	displaced      = history.NewBranch("azure: a newer write displaces a delete")
)

// An operation is an accepted write. Its whole course is laid down when it begins;
// only a newer write can change it.
type operation struct {
	azureapi.Watch
	id   int32
	set  *scaleSet
	call history.Ref
	by   history.Actor

	// hit has the VMs that a fault affects, and main the others.
	main, hit batch
	takes     time.Duration
	failure   *azureapi.Failure // with which it will end
	replyLost bool
}

// A batch is VMs that have the same outcome at the same time.
type batch struct {
	ids        []int32 // ascending
	takes, due time.Duration
	outcome    outcome
	unseen     bool // their delete does not show
}

type outcome uint8

const (
	// The outcomes of a new VM.
	boots outcome = iota
	neverRegisters
	fails
	failsRunning
	rolledBack
	leavesCapacity

	// The outcomes of a deallocation, and of a start.
	parks
	failsToPark
	resumes
	resumesWithoutNode
	failsToStart

	// The outcomes of a VM that is being deleted.
	vanishes
	survives
	survivesStopped
)

func (f outcome) ofDeletion() bool { return f >= vanishes }

func (f outcome) ofPower() bool { return parks <= f && f <= failsToStart }

func (c *Cloud) newOperation(set *scaleSet, call *history.Call) *operation {
	op := new(operation)
	op.id, op.set, op.by = int32(len(c.operations)+1), set, call.By
	op.Pool, op.API, op.RetryAfter = set.pool, call.API, c.settings.PollRetryAfter
	c.operations = append(c.operations, op)
	return op
}

// plan lays down the course that the operation takes without a fault.
func (op *operation) plan(to outcome, ids []int32, takes time.Duration) {
	op.main, op.takes = batch{ids: ids, outcome: to, takes: takes}, takes
}

// accept applies the fault, records the call and starts the operation.
func (c *Cloud) accept(op *operation, call *history.Call, f *fault) (azureapi.Operation, azureapi.Reply) {
	if f != nil && f.alter(op) {
		call.Fault = f.ref
		c.fire(f)
		c.joinSurvivors(op, f)
	}
	set, accepted, reply := op.set, azureapi.Operation{ID: int(op.id)}, azureapi.Reply{}
	c.beginDeleting(op, &op.main, call)
	c.beginDeleting(op, &op.hit, call)
	if op.API == history.SetCapacity {
		set.settle()
		accepted.RetryAfter = c.settings.PutRetryAfter
	}
	c.schedule(op)

	call.Ends, call.Leaves, call.Parked = op.Due, set.count-set.deleting, set.parkedVMs()
	switch {
	case op.replyLost:
		call.Outcome, call.Code, reply.Err = history.LostReply, f.failure.Code, f.failure
	case op.Due == sim.Never:
		call.Outcome = history.Hung
	case op.failure != nil:
		call.Outcome, call.Code = history.Failed, op.failure.Code
	}
	op.call = c.history.AddCall(*call)
	accepted.Call, reply.Cause = op.call, op.call
	c.publish(set)
	c.observer.Accepted(op.call)
	if op.replyLost {
		return azureapi.Operation{}, reply
	}
	return accepted, reply
}

func (c *Cloud) beginDeleting(op *operation, b *batch, call *history.Call) {
	if !b.outcome.ofDeletion() {
		return
	}
	// A failing delete that is unseen hides all its VMs, not only the survivors.
	failsUnseen := op.hit.unseen && op.failure != nil
	call.Removes += len(b.ids)
	for _, id := range b.ids {
		v := op.set.find(id)
		if v.working() {
			call.RemovesWorking++
		}
		op.set.setDeletion(v, op.id, b.unseen || failsUnseen)
		if c.settings.CapacityDrops == scenarios.OnAccept {
			op.set.setUncounted(v, true)
		}
	}
}

func (c *Cloud) schedule(op *operation) {
	due := func(takes time.Duration) time.Duration {
		if takes == sim.Never {
			return sim.Never
		}
		return tick.After(c.engine.Now(), takes)
	}
	op.main.due, op.hit.due, op.Due = due(op.main.takes), due(op.hit.takes), due(op.takes)
	if len(op.main.ids) > 0 && op.failure == nil {
		// Success needs every VM, also where a fault made some of them faster.
		op.Due = max(op.Due, op.main.due)
	}
	advance := func() { c.advance(op) }
	if len(op.main.ids) > 0 && op.main.due != op.Due {
		c.engine.At(op.main.due, tick.World, advance)
	}
	if len(op.hit.ids) > 0 && op.hit.due != op.Due {
		c.engine.At(op.hit.due, tick.World, advance)
	}
	if op.Due != sim.Never {
		c.engine.At(op.Due, tick.World, advance)
	}
}

// advance carries out whatever of the operation is due.
func (c *Cloud) advance(op *operation) {
	now := c.engine.Now()
	if op.main.due <= now {
		c.complete(op, &op.main)
	}
	if op.hit.due <= now {
		c.complete(op, &op.hit)
	}
	if op.Due <= now && !op.Ended {
		c.end(op, op.failure)
	}
	c.publish(op.set)
}

// complete applies the batch's outcome to those of its VMs that are still there.
func (c *Cloud) complete(op *operation, b *batch) {
	set := op.set
	ids := set.keep(b.ids, func(v *vm) bool {
		return b.outcome.ofDeletion() || v.Provisioning == azureapi.Creating || v.poweredBy == op.id
	})
	if b.ids = nil; len(ids) == 0 {
		return
	}
	if b.outcome.ofPower() {
		c.completePower(op, b.outcome, ids)
		return
	}
	switch b.outcome {
	case boots:
		set.setState(ids, azureapi.Succeeded, azureapi.Running)
		for _, id := range ids {
			c.observer.Booted(set.pool, id)
		}
	case neverRegisters:
		set.setState(ids, azureapi.Succeeded, azureapi.Running)
		c.mishap(set, history.NeverRegisters, ids, op.call)
	case fails:
		set.setState(ids, azureapi.Failed, azureapi.PowerUnknown)
		c.mishap(set, history.FailedToCreate, ids, op.call)
	case failsRunning:
		set.setState(ids, azureapi.Failed, azureapi.Running)
		c.mishap(set, history.FailedToCreate, ids, op.call)
	case rolledBack, leavesCapacity:
		before := set.capacity()
		c.mishap(set, history.FailedToCreate, ids, op.call)
		c.remove(set, ids, history.Azure, op.call)
		if b.outcome == leavesCapacity {
			set.unfilled += before - set.capacity()
		}
	case vanishes:
		c.remove(set, ids, op.by, op.call)
	case survives:
		c.cancelDelete(set, ids)
	case survivesStopped:
		c.cancelDelete(set, ids)
		set.setState(ids, azureapi.Failed, azureapi.Stopped)
		c.observer.Stopped(set.pool, ids, c.mishap(set, history.LeftStopped, ids, op.call))
	}
}

// cancelDelete ends the delete of VMs that stay.
func (c *Cloud) cancelDelete(set *scaleSet, ids []int32) {
	c.history.Reach(deleteSurvived)
	for _, id := range ids {
		v := set.find(id)
		set.setDeletion(v, 0, false)
		set.setUncounted(v, !c.settings.SurvivorsCount)
	}
}

func (c *Cloud) end(op *operation, failure *azureapi.Failure) {
	op.Progress, op.set.lastFailed = azureapi.Progress{Ended: true, Err: failure}, failure != nil
	if op.API == history.SetCapacity {
		op.set.puts--
		if failure == nil {
			op.ETag = op.set.etag
		}
	}
	op.Done.Raise(c.engine)
}

// displaceDeletes cancels the deletes that run in the scale set, for a newer write
// (kubernetes/autoscaler#9505). Only with the setting are any on that list.
func (c *Cloud) displaceDeletes(set *scaleSet) {
	for _, op := range set.deletes {
		if op.Ended {
			continue
		}
		c.history.Reach(displaced)
		if !c.settings.FinishPreempted {
			op.main.outcome, op.hit.outcome = survives, survives
			c.complete(op, &op.main)
			c.complete(op, &op.hit)
		}
		failure := known(azureapi.CodePreempted)
		failure.Status = 0
		c.end(op, failure)
		call := &c.history.Calls[op.call.Index]
		if call.Ends = c.engine.Now(); call.Outcome != history.LostReply {
			call.Outcome, call.Code = history.Failed, failure.Code
		}
	}
	set.deletes = set.deletes[:0]
}

// wouldSurvive counts the VMs that would stay after displaceDeletes.
func (c *Cloud) wouldSurvive(set *scaleSet) int {
	if c.settings.FinishPreempted {
		return 0
	}
	n := 0
	for _, op := range set.deletes {
		n += len(set.keep(op.main.ids, (*vm).deleting)) + len(set.keep(op.hit.ids, (*vm).deleting))
	}
	return n
}
