package azure

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

var readLies = history.NewBranch("azure: a read lies")

// ListScaleSets returns an entry for each pool (VirtualMachineScaleSets_List).
// Nobody may write to the list.
func (c *Cloud) ListScaleSets() ([]azureapi.ScaleSet, azureapi.Reply) {
	c.history.Reads.ListScaleSets++
	whole, misreads := c.matchList()
	reply := c.admitRead(history.ListScaleSets, history.NoPool, whole)
	if reply.Err != nil {
		return nil, reply
	}
	if c.listed == nil {
		c.listed = make([]azureapi.ScaleSet, len(c.sets))
		for pool := range c.sets {
			c.listed[pool] = c.sets[pool].published
		}
	}
	if misreads == nil {
		return c.listed, reply
	}
	list := slices.Clone(c.listed)
	var fired []*fault
	for pool, f := range misreads {
		if list[pool] = c.readSet(history.ListScaleSets, pool, f); list[pool] != c.listed[pool] &&
			!slices.Contains(fired, f) {
			fired = append(fired, f)
		}
	}
	for _, f := range fired {
		c.fire(f)
	}
	return list, reply
}

// matchList finds each pool's first matching fault. One that fails or delays the
// call does so for the whole list; misreads, if not nil, has the others by pool.
func (c *Cloud) matchList() (whole *fault, misreads []*fault) {
	for _, f := range c.faults[history.ListScaleSets] {
		if !f.appliesAt(c.engine.Now()) {
			continue
		}
		for pool := range c.sets {
			if matched := misreads != nil && misreads[pool] != nil; matched || !f.covers(pool) {
				continue
			}
			if f.refuses() || f.delays() {
				return f, misreads
			}
			if misreads == nil {
				misreads = make([]*fault, len(c.sets))
			}
			misreads[pool] = f
		}
	}
	return nil, misreads
}

// GetScaleSet returns one scale set (VirtualMachineScaleSets_Get).
func (c *Cloud) GetScaleSet(pool int) (azureapi.ScaleSet, azureapi.Reply) {
	c.history.Reads.GetScaleSet++
	f := c.match(history.GetScaleSet, pool, nil)
	reply := c.admitRead(history.GetScaleSet, pool, f)
	if reply.Err != nil {
		return azureapi.ScaleSet{}, reply
	}
	read := c.readSet(history.GetScaleSet, pool, f)
	if read != c.sets[pool].published {
		c.fire(f)
	}
	return read, reply
}

func (c *Cloud) readSet(api history.API, pool int, f *fault) azureapi.ScaleSet {
	set := &c.sets[pool]
	if f == nil {
		return set.published
	}
	read := f.misreadSet(set, c.engine.Now())
	if read != set.published {
		read.Misread = c.recordMisread(api, pool, f)
	}
	return read
}

// ListVMs returns the pool's VMs in id order (VirtualMachineScaleSetVMs_List).
// Nobody may write to the list.
func (c *Cloud) ListVMs(pool int) ([]azureapi.VM, azureapi.Reply) {
	c.history.Reads.ListVMs++
	f, set := c.match(history.ListVMs, pool, nil), &c.sets[pool]
	reply := c.admitRead(history.ListVMs, pool, f)
	if reply.Err != nil {
		return nil, reply
	}
	if f != nil {
		if vms := f.misreadVMs(set, c.engine.Now()); !slices.Equal(vms, set.list()) {
			reply.Cause = c.recordMisread(history.ListVMs, pool, f)
			c.fire(f)
			return vms, reply
		}
	}
	return set.list(), reply
}

// Poll asks how far the operation of that ID has come.
func (c *Cloud) Poll(id int) (azureapi.Progress, azureapi.Reply) {
	c.history.Reads.Polls++
	op := c.Watch(id)
	if op == nil {
		failure := known(azureapi.CodeResourceNotFound)
		failure.Message = "The operation does not exist."
		return azureapi.Progress{}, azureapi.Reply{Err: failure}
	}
	reply := c.admitRead(history.Poll, op.Pool, c.match(history.Poll, op.Pool, nil))
	if reply.Err != nil {
		return azureapi.Progress{}, reply
	}
	return op.Progress, reply
}

// admitRead decides whether a read is answered, and how soon.
func (c *Cloud) admitRead(api history.API, pool int, f *fault) azureapi.Reply {
	if f.refuses() {
		reply := c.failRead(api, pool, f.failure, f.ref)
		c.openBlindSpan(api, pool, f)
		c.fire(f)
		return reply
	}
	if empty := c.spend(api, pool, 0); empty != nil {
		reply := c.failRead(api, pool, empty.refusal(c.engine.Now()), history.Ref{})
		if empty != &c.throttle.polls {
			c.recordEmpty(empty, history.Blind, reply.Cause)
		}
		return reply
	}
	if f.delays() {
		if delay := f.takes(0); delay > 0 {
			c.openBlindSpan(api, pool, f)
			c.fire(f)
			return azureapi.Reply{Delay: delay, Cause: f.ref}
		}
	}
	return azureapi.Reply{}
}

func (c *Cloud) failRead(api history.API, pool int, failure *azureapi.Failure, cause history.Ref) azureapi.Reply {
	row := history.BadRead{Entry: history.Because(pool, cause), API: api, Code: failure.Code}
	return azureapi.Reply{Err: failure, Cause: c.history.AddBadRead(row)}
}

func (c *Cloud) recordMisread(api history.API, pool int, f *fault) history.Ref {
	c.history.Reach(readLies)
	c.openBlindSpan(api, f.pool, f)
	row := history.BadRead{Entry: history.Because(pool, f.ref), API: api, Lied: true}
	if f.Effect == scenarios.Missing {
		row.Code = azureapi.CodeResourceNotFound
	}
	return c.history.AddBadRead(row)
}

// openBlindSpan opens the fault's span at the first read that it spoils. A poll
// opens none, since it says nothing of a pool's size.
func (c *Cloud) openBlindSpan(api history.API, pool int, f *fault) {
	if api == history.Poll || f.span != (history.Ref{}) {
		return
	}
	if f.pool == history.NoPool {
		pool = history.NoPool
	}
	f.span = c.history.OpenSpan(history.Blind, pool, f.ref)
}
