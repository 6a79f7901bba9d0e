package azure

// This file parks VMs and starts them again. A parked VM stays in the capacity, and keeps its
// quota and its address, so a start needs neither.

import (
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// parked reports whether the VM is deallocated, or soon will be, and has nothing wrong with it.
func (v *vm) parked() bool { return !v.gone && !v.deleting() && v.IsParked() }

// parkedVMs counts them in Deallocate mode. In any other, a deallocated VM counts towards the min and max.
func (s *scaleSet) parkedVMs() int {
	if s.spec.Deallocates() {
		return s.parked
	}
	return 0
}

// Deallocate shuts the VMs down and releases their hardware (VirtualMachineScaleSets_Deallocate).
func (c *Cloud) Deallocate(pool int, ids []int32, cause history.Ref) (azureapi.Operation, azureapi.Reply) {
	return c.changePower(history.Deallocate, &c.sets[pool], ids, cause)
}

// Start starts the VMs (VirtualMachineScaleSets_Start).
func (c *Cloud) Start(pool int, ids []int32, cause history.Ref) (azureapi.Operation, azureapi.Reply) {
	return c.changePower(history.Start, &c.sets[pool], ids, cause)
}

// changePower passes over the VMs that are gone, going or already as it would leave them. It
// takes the others over from any operation that is still at work on them.
func (c *Cloud) changePower(
	api history.API, set *scaleSet, ids []int32, cause history.Ref,
) (azureapi.Operation, azureapi.Reply) {
	call := c.newInstanceCall(api, set, ids, cause)
	f := c.match(api, set.pool, nil)
	if reply := c.admitInstances(set, &call, f); reply.Err != nil {
		return azureapi.Operation{}, reply
	}
	outcome, takes, during, after := parks, &set.deleteTime, azureapi.Deallocating, azureapi.Deallocated
	if api == history.Start {
		outcome, takes, during, after = resumes, &set.startTime, azureapi.Starting, azureapi.Running
	}
	ids = set.keep(ascending(call.IDs), func(v *vm) bool {
		return !v.deleting() && (v.Provisioning != azureapi.Succeeded || v.Power != after)
	})
	op := c.newOperation(set, &call)
	op.plan(outcome, ids, takes.draw())
	for _, id := range ids {
		v := set.find(id)
		if api == history.Deallocate && v.working() {
			call.RemovesWorking++
		}
		if api == history.Start && v.IsParked() {
			call.Resumes++
		}
		if v.poweredBy == 0 {
			v.before = v.VM
		}
		v.poweredBy = op.id
	}
	set.setState(ids, azureapi.Updating, during)
	return c.accept(op, &call, f)
}

// completePower applies the outcome to the VMs that the operation still has.
func (c *Cloud) completePower(op *operation, to outcome, ids []int32) {
	set := op.set
	switch to {
	case parks:
		c.shutDown(op, ids, azureapi.Succeeded)
	case failsToPark:
		for i, id := range ids {
			was := set.find(id).before
			if was.Provisioning == azureapi.Creating { // its creation was cut short
				was.Provisioning = azureapi.Failed
			}
			set.setState(ids[i:i+1], was.Provisioning, was.Power)
			if was.Power == azureapi.Running && was.Provisioning == azureapi.Succeeded {
				c.bootAgain(set, id)
			}
		}
	case resumes:
		set.setState(ids, azureapi.Succeeded, azureapi.Running)
		for _, id := range ids {
			c.observer.Booted(set.pool, id)
		}
	case resumesWithoutNode:
		set.setState(ids, azureapi.Succeeded, azureapi.Running)
		c.mishap(set, history.NeverRegisters, ids, op.call)
	case failsToStart:
		c.shutDown(op, ids, azureapi.Failed)
		c.mishap(set, history.FailedToStart, ids, op.call)
	}
	for _, id := range ids {
		set.find(id).poweredBy = 0
	}
}

// bootAgain lets a VM that runs on after all join the cluster, unless something keeps it out for good.
func (c *Cloud) bootAgain(set *scaleSet, id int32) {
	m := c.history.MishapOf(set.pool, id)
	if m.Table == history.None || c.history.Mishaps[m.Index].Kind != history.NeverRegisters {
		c.observer.Booted(set.pool, id)
	}
}

// shutDown leaves the VMs deallocated.
func (c *Cloud) shutDown(op *operation, ids []int32, state azureapi.Provisioning) {
	set, stopped := op.set, ids
	if state == azureapi.Failed { // only those whose deallocation the start had overtaken
		stopped = set.keep(ids, func(v *vm) bool { return v.before.Power == azureapi.Running })
	}
	if len(stopped) > 0 {
		removal := c.newRemoval(set, stopped, op.by, op.call)
		removal.Parked = true
		c.observer.Stopped(set.pool, stopped, c.history.AddRemoval(removal))
	}
	set.setState(ids, state, azureapi.Deallocated)
}
