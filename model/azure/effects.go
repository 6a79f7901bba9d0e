package azure

// This file has what each effect of a fault does.

import (
	"slices"
	"strconv"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// refuses reports whether there is a fault, and it keeps the request from landing.
func (f *fault) refuses() bool {
	if f == nil {
		return false
	}
	notFound := f.Effect == scenarios.Missing && f.API == scenarios.GetScaleSet
	return f.Effect == scenarios.Reject || f.Effect == scenarios.Reset || notFound
}

// delays reports whether there is a fault, and it holds back the reply to a read.
func (f *fault) delays() bool {
	return f != nil && (f.Effect == scenarios.Slow || f.Effect == scenarios.Hang)
}

// bars reports whether the fault can keep a new VM from coming.
func (f *fault) bars() bool {
	if f.API != scenarios.SetCapacity || f.Probability == 0 {
		return false
	}
	switch f.Effect {
	case scenarios.LostReply, scenarios.Slow:
		return false
	case scenarios.Preempt:
		return f.Leaves != ""
	default:
		return f.Leaves != scenarios.LeavesSurvivors
	}
}

// staleInstant is the instant that a stale read shows.
func (f *fault) staleInstant(now time.Duration) time.Duration {
	// The start is the state before anything that happened at 0.
	return max(now-f.after.draw(), -1)
}

// misreadSet returns what a read of the scale set says under the fault.
func (f *fault) misreadSet(set *scaleSet, now time.Duration) azureapi.ScaleSet {
	read := set.published
	switch f.Effect {
	case scenarios.Stale:
		// An old provisioning state alone misleads no provider, so it does not count.
		if old := set.past.setAt(f.staleInstant(now), read); old.Capacity != read.Capacity || old.ETag != read.ETag {
			read = old
		}
	case scenarios.Wrong:
		read.Capacity = f.Capacity
	case scenarios.Missing:
		read = azureapi.ScaleSet{Missing: true}
	}
	return read
}

// misreadVMs returns what a list of the VMs says under the fault.
func (f *fault) misreadVMs(set *scaleSet, now time.Duration) []azureapi.VM {
	if f.Effect == scenarios.Stale {
		return set.past.vmsAt(f.staleInstant(now), set.list())
	}
	return set.list()
}

// alter changes the course of an accepted write, and reports whether it did. The
// operation's main batch has the VMs that it creates, or else those that it removes.
func (f *fault) alter(op *operation) bool {
	// A PUT's removals are out of reach of any fault that does not ask for them.
	reachable := op.API != history.SetCapacity || op.main.outcome == boots || f.Leaves == scenarios.LeavesSurvivors
	switch f.Effect {
	case scenarios.LostReply:
		op.replyLost = true
	case scenarios.Slow, scenarios.Hang:
		usual := op.takes
		op.takes = f.takes(usual)
		if reachable {
			f.setOutcome(op, op.main.outcome, op.takes)
		}
		return op.takes != usual || op.hit.unseen
	case scenarios.NeverRegister:
		switch {
		case len(op.main.ids) == 0 || op.main.outcome.ofDeletion():
			return false
		case op.API == history.Start:
			f.setOutcome(op, resumesWithoutNode, op.takes)
		default:
			f.setOutcome(op, neverRegisters, op.takes)
		}
	case scenarios.Fail:
		if changesNothing := op.API == history.SetCapacity && len(op.main.ids) == 0; !reachable || changesNothing {
			return false
		}
		f.fail(op)
	case scenarios.Preempt:
		if leavesWorkUndone := reachable && f.Leaves != ""; op.API == history.DeleteInstances || leavesWorkUndone {
			f.fail(op)
		} else { // the newer operation finishes a PUT's work
			op.takes, op.failure = f.takes(op.takes), f.failure
		}
	}
	return true
}

// setOutcome gives the VMs that the fault affects an outcome and a time of their own.
func (f *fault) setOutcome(op *operation, to outcome, takes time.Duration) {
	op.hit = batch{outcome: to, takes: takes, unseen: f.Leaves == scenarios.LeavesUnseen}
	op.hit.ids, op.main.ids = f.split(op.main.ids)
}

func (f *fault) fail(op *operation) {
	op.takes, op.failure = f.takes(op.takes), f.failure
	if op.main.outcome == boots {
		f.setOutcome(op, outcomeOfFailedCreation(f.Leaves), op.takes)
		return
	}
	to := survives
	switch {
	case op.API == history.Start:
		to = failsToStart
	case op.API == history.Deallocate:
		to = failsToPark
	case f.Leaves == scenarios.LeavesStopped:
		to = survivesStopped
	}
	f.setOutcome(op, to, op.takes)
	op.main.takes = op.takes
	if len(op.hit.ids) > 0 && f.Effect == scenarios.Fail {
		op.failure = f.failureOf(op.hit.ids[0])
	}
}

// failureOf returns the fault's error with a VM as its target, which is mostly the same as last time.
func (f *fault) failureOf(id int32) *azureapi.Failure {
	if target := strconv.Itoa(int(id)); f.targeted == nil || f.targeted.Target != target {
		failure := *f.failure
		failure.Target, f.targeted = target, &failure
	}
	return f.targeted
}

func outcomeOfFailedCreation(leaves scenarios.Leaves) outcome {
	switch leaves {
	case scenarios.LeavesNothing:
		return rolledBack
	case scenarios.LeavesCapacity:
		return leavesCapacity
	case scenarios.LeavesRunning:
		return failsRunning
	default:
		return fails
	}
}

// joinSurvivors also applies the later faults that fail the delete of named VMs,
// once the first of them has matched.
func (c *Cloud) joinSurvivors(op *operation, first *fault) {
	failsNamed := func(f *fault) bool { return f.Effect == scenarios.Fail && len(f.ids) > 0 }
	if !failsNamed(first) {
		return
	}
	faults := c.faults[op.API]
	for _, f := range faults[slices.Index(faults, first)+1:] {
		matches := f.covers(op.Pool) && f.selects(op.main.ids)
		if failsNamed(f) && matches && f.appliesAt(c.engine.Now()) {
			hit, rest := f.split(op.main.ids)
			op.hit.ids, op.main.ids = ascending(append(hit, op.hit.ids...)), rest
			c.fire(f)
		}
	}
}
