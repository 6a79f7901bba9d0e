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

// A batch is VMs that meet the same fate at the same time.
type batch struct {
	ids        []int32 // ascending
	takes, due time.Duration
	fate       fate
	unseen     bool // their delete does not show
}

type fate uint8

const (
	// The fates of a new VM.
	boots fate = iota
	neverRegisters
	fails
	failsRunning
	rolledBack
	leavesCapacity

	// The fates of a VM that is being deleted.
	vanishes
	survives
	survivesStopped
)

func (f fate) ofDeletion() bool { return f >= vanishes }

func (c *Cloud) newOperation(set *scaleSet, call *history.Call) *operation {
	op := new(operation)
	op.id, op.set, op.by = int32(len(c.operations)+1), set, call.By
	op.Pool, op.API, op.RetryAfter = set.pool, call.API, c.settings.PollRetryAfter
	c.operations = append(c.operations, op)
	return op
}

// plan lays down the course that the operation takes without a fault.
func (op *operation) plan(to fate, ids []int32, takes time.Duration) {
	op.main, op.takes = batch{ids: ids, fate: to, takes: takes}, takes
}

// accept lets the fault have its way, records the call and starts the operation.
func (c *Cloud) accept(op *operation, call *history.Call, f *fault) (azureapi.Operation, azureapi.Reply) {
	if f != nil && f.bend(op) {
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

	call.Ends, call.Leaves = op.Due, set.count-set.deleting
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
	if !b.fate.ofDeletion() {
		return
	}
	call.Removes += len(b.ids)
	for _, id := range b.ids {
		v := op.set.find(id)
		if v.working() {
			call.RemovesWorking++
		}
		// A failing delete that is unseen hides all its VMs, not only the survivors.
		op.set.setDeletion(v, op.id, b.unseen || op.hit.unseen && op.failure != nil)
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

// complete lets the VMs of the batch that are still there meet their fate.
func (c *Cloud) complete(op *operation, b *batch) {
	set := op.set
	ids := set.keep(b.ids, func(v *vm) bool { return b.fate.ofDeletion() || v.Provisioning == azureapi.Creating })
	if b.ids = nil; len(ids) == 0 {
		return
	}
	switch b.fate {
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
		if b.fate == leavesCapacity {
			set.unfilled += before - set.capacity()
		}
	case vanishes:
		c.remove(set, ids, op.by, op.call)
	case survives:
		c.spare(set, ids)
	case survivesStopped:
		c.spare(set, ids)
		set.setState(ids, azureapi.Failed, azureapi.Stopped)
		c.observer.Stopped(set.pool, ids, c.mishap(set, history.LeftStopped, ids, op.call))
	}
}

// spare ends the delete of VMs that stay.
func (c *Cloud) spare(set *scaleSet, ids []int32) {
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
			op.main.fate, op.hit.fate = survives, survives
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

// wouldSurvive counts the VMs that displaceDeletes would spare.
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
