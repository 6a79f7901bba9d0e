package azure

import (
	"net/http"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
)

// maxCapacity is far above Azure's own limit of 1,000, so that one pool can stand
// for a whole cluster. It keeps a wild PUT from using up the memory.
const maxCapacity = 1_000_000

var (
	putShrinks    = history.NewBranch("azure: a PUT removes VMs")
	etagIsStale   = history.NewBranch("azure: a PUT has a stale ETag")
	deleteIgnored = history.NewBranch("azure: a delete names a VM that is gone or going")
	evicted       = history.NewBranch("azure: Spot VMs are evicted")
)

// SetCapacity is the PUT (Compute's VirtualMachineScaleSets_CreateOrUpdate). It compares
// the capacity with the VMs that are not being deleted, and creates or removes the
// difference. An ifMatch of zero sends no precondition.
func (c *Cloud) SetCapacity(pool, capacity int, ifMatch azureapi.ETag, cause history.Ref) (azureapi.Operation, azureapi.Reply) {
	return c.request(&c.sets[pool], c.newPut(&c.sets[pool], capacity, actorOf(cause), cause), capacity, ifMatch)
}

// request is a PUT for that many VMs, as faults and throttling let it through.
func (c *Cloud) request(set *scaleSet, call history.Call, capacity int, ifMatch azureapi.ETag) (azureapi.Operation, azureapi.Reply) {
	var removes []int32
	if len(c.faults[call.API]) > 0 {
		removes = c.surplus(set, capacity)
	}
	f := c.match(call.API, set.pool, removes)
	if reply := c.admitWrite(&call, f); reply.Err != nil {
		return azureapi.Operation{}, reply
	}
	if ifMatch != 0 && ifMatch != set.etag {
		c.history.Reach(etagIsStale)
		return azureapi.Operation{}, c.refuse(&call, known(codePrecondition))
	}
	return c.put(set, &call, capacity, f)
}

// SetCapacityFromOutside is someone else's PUT. No fault or throttling touches it,
// but the quota and the subnet do.
func (c *Cloud) SetCapacityFromOutside(pool, capacity int, cause history.Ref) {
	call := c.newPut(&c.sets[pool], capacity, history.Outside, cause)
	c.put(&c.sets[pool], &call, capacity, nil)
}

// GrowFromOutside is such a PUT for n more VMs. It returns the call.
func (c *Cloud) GrowFromOutside(pool, n int, cause history.Ref) history.Ref {
	set := &c.sets[pool]
	c.SetCapacityFromOutside(pool, set.count-set.deleting+c.wouldSurvive(set)+n, cause)
	return c.history.Last(history.Calls)
}

// DeleteFromOutside is someone else's delete. No fault or throttling touches it.
func (c *Cloud) DeleteFromOutside(pool int, ids []int32, cause history.Ref) {
	call := c.newInstanceCall(history.DeleteInstances, &c.sets[pool], ids, cause)
	c.delete(&c.sets[pool], &call, false, nil)
}

func (c *Cloud) newInstanceCall(api history.API, set *scaleSet, ids []int32, cause history.Ref) history.Call {
	return history.Call{
		Entry: history.Because(set.pool, cause), API: api, By: actorOf(cause),
		IDs: slices.Clone(ids), CapacityBefore: set.capacity(),
	}
}

func (c *Cloud) newPut(set *scaleSet, capacity int, by history.Actor, cause history.Ref) history.Call {
	return history.Call{
		Entry: history.Because(set.pool, cause), API: history.SetCapacity, By: by,
		Capacity: capacity, CapacityBefore: set.capacity(),
	}
}

// surplus returns, in id order, the VMs that a PUT would remove.
func (c *Cloud) surplus(set *scaleSet, capacity int) []int32 {
	n := set.count - set.deleting - capacity
	if n <= 0 || capacity < 0 {
		return nil
	}
	ids := set.victims(n, c.settings.UnhealthyFirst)
	slices.Sort(ids)
	return ids
}

func (c *Cloud) put(set *scaleSet, call *history.Call, capacity int, f *fault) (azureapi.Operation, azureapi.Reply) {
	if capacity < 0 || capacity > maxCapacity {
		return azureapi.Operation{}, c.refuse(call, &azureapi.Failure{
			Status: http.StatusBadRequest, Code: azureapi.CodeInvalidParameter, Target: "sku.capacity",
			Message: "The capacity is out of range.",
		})
	}
	staying := set.count - set.deleting + c.wouldSurvive(set)
	if call.Limit = c.limitOn(set, int64(capacity-staying)); call.Limit != history.NoLimit {
		return azureapi.Operation{}, c.refuse(call, c.refusalFor(call.Limit, set, int64(capacity-staying)))
	}
	c.displaceDeletes(set)

	op := c.newOperation(set, call)
	if removes := c.surplus(set, capacity); len(removes) > 0 {
		c.history.Reach(putShrinks)
		op.plan(vanishes, removes, set.deleteTime.draw())
	} else {
		call.Creates, call.FirstNew = capacity-staying, set.nextID
		op.plan(boots, c.create(set, call.Creates), set.createTime.draw())
	}
	set.asked = capacity
	set.etag++
	set.puts++
	return c.accept(op, call, f)
}

func (c *Cloud) create(set *scaleSet, n int) []int32 {
	first := set.nextID
	set.add(n, azureapi.Creating, azureapi.PowerUnknown)
	ids := idRange(first, set.nextID)
	if delay := c.settings.ListDelay; delay > 0 && set.kind != SingleVMs {
		set.setUnlisted(ids, true)
		c.engine.At(tick.After(c.engine.Now(), delay), tick.World, func() { set.setUnlisted(ids, false) })
	}
	return ids
}

// DeleteInstances deletes the VMs that it names, and with that lowers the capacity
// (VirtualMachineScaleSets_DeleteInstances). It passes over those that are gone or going.
func (c *Cloud) DeleteInstances(pool int, ids []int32, force bool, cause history.Ref) (azureapi.Operation, azureapi.Reply) {
	set := &c.sets[pool]
	call := c.newInstanceCall(history.DeleteInstances, set, ids, cause)
	f := c.match(call.API, pool, ids)
	if reply := c.admitInstances(set, &call, f); reply.Err != nil {
		return azureapi.Operation{}, reply
	}
	return c.delete(set, &call, force, f)
}

func (c *Cloud) delete(set *scaleSet, call *history.Call, force bool, f *fault) (azureapi.Operation, azureapi.Reply) {
	if c.settings.Preemption == scenarios.PreemptByAnyWrite {
		c.displaceDeletes(set)
	}

	op, deleteTime := c.newOperation(set, call), &set.deleteTime
	if force && c.settings.ForceDeleteTime != nil {
		deleteTime = &set.forceDeleteTime
	}
	op.plan(vanishes, set.keep(ascending(call.IDs), func(v *vm) bool { return !v.deleting() }), deleteTime.draw())
	if len(op.main.ids) < len(call.IDs) {
		c.history.Reach(deleteIgnored)
	}
	if c.settings.DeletesMoveETag {
		set.etag++
	}
	if c.settings.Preemption != scenarios.PreemptNever && set.kind != SingleVMs {
		set.deletes = append(set.deletes, op)
	}
	return c.accept(op, call, f)
}

// admitInstances is admitWrite for a call that names VMs.
func (c *Cloud) admitInstances(set *scaleSet, call *history.Call, f *fault) azureapi.Reply {
	reply := c.admitWrite(call, f)
	unknown := func(id int32) bool { return set.find(id) == nil }
	if reply.Err == nil && c.settings.RejectUnknownIDs && slices.ContainsFunc(call.IDs, unknown) {
		failure := known(azureapi.CodeInvalidParameter)
		failure.Target = "instanceIds"
		return c.refuse(call, failure)
	}
	return reply
}

// admitWrite refuses a write that a fault or throttling keeps from landing.
func (c *Cloud) admitWrite(call *history.Call, f *fault) azureapi.Reply {
	if f.refuses() {
		call.Fault = f.ref
		c.fire(f)
		return c.refuse(call, f.failure)
	}
	if empty := c.spend(call.API, call.Pool, len(call.IDs)); empty != nil {
		if !call.API.ScalesDown() || empty == &c.throttle.writes {
			c.recordEmpty(empty, history.Barred, history.Ref{})
		}
		return c.refuse(call, empty.refusal(c.engine.Now()))
	}
	return azureapi.Reply{}
}

func (c *Cloud) refuse(call *history.Call, failure *azureapi.Failure) azureapi.Reply {
	set := &c.sets[call.Pool]
	call.Outcome, call.Code, call.Status, call.Ends = history.Rejected, failure.Code, failure.Status, c.engine.Now()
	call.Leaves, call.Parked = set.count-set.deleting, set.parkedVMs()
	return azureapi.Reply{Err: failure, Cause: c.history.AddCall(*call)}
}

// Evict takes Spot VMs away at once: those of ids, or else the count highest that
// run. The pool's eviction policy says whether they vanish and lower the capacity,
// or stay deallocated (Microsoft Learn, "Azure Spot Virtual Machines for scale sets").
func (c *Cloud) Evict(pool int, ids []int32, count int, cause history.Ref) {
	set := &c.sets[pool]
	runs := func(v *vm) bool { return v.Power == azureapi.Running }
	if len(ids) == 0 {
		ids = nil
		for i := len(set.vms) - 1; i >= 0 && len(ids) < count; i-- {
			if v := &set.vms[i]; !v.gone && !v.deleting() && runs(v) {
				ids = append(ids, v.ID)
			}
		}
	}
	if ids = set.keep(ascending(ids), runs); len(ids) == 0 {
		return
	}
	c.history.Reach(evicted)
	if c.settings.DeletesMoveETag {
		set.etag++
	}
	if set.spec.EvictionPolicy == scenarios.EvictDeallocate {
		removal := c.history.AddRemoval(c.newRemoval(set, ids, history.Azure, cause))
		set.setState(ids, azureapi.Succeeded, azureapi.Deallocated)
		c.mishap(set, history.LeftStopped, ids, cause)
		c.observer.Stopped(pool, ids, removal)
	} else {
		c.remove(set, ids, history.Azure, cause)
	}
	c.publish(set)
}

func (c *Cloud) remove(set *scaleSet, ids []int32, by history.Actor, cause history.Ref) {
	removal := c.history.AddRemoval(c.newRemoval(set, ids, by, cause))
	set.remove(ids)
	c.observer.Removed(set.pool, ids, removal)
}

func (c *Cloud) newRemoval(set *scaleSet, ids []int32, by history.Actor, cause history.Ref) history.Removal {
	busy, pods := c.observer.Busy(set.pool, ids)
	var unused []int32
	for _, id := range ids {
		v := set.find(id)
		state := v.VM
		if v.poweredBy != 0 {
			state = v.before
		}
		allocated := state.Provisioning != azureapi.Failed || state.Power == azureapi.Running
		if set.spec.Deallocates() && state.IsParked() {
			continue // it counted when it was parked
		}
		if allocated && int(id) >= set.spec.VMs+set.spec.FailedVMs && !c.observer.HasNode(set.pool, id) {
			unused = append(unused, id)
		}
	}
	return history.Removal{
		Entry: history.Because(set.pool, cause), By: by, IDs: slices.Clone(ids), Busy: busy, Pods: pods, Unused: unused,
	}
}
