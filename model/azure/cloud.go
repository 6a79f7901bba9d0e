// Package azure models uniform scale sets: their VMs, the operations that change
// them, quota, throttling and injected faults. It knows nothing of its callers.
// docs/azure.md says of each rule whether it is documented, reported or assumed.
//
// A request is answered at the instant at which it lands, and never waits. Its
// reply says what the transport still has to do: hold the answer back, or break
// the connection.
package azure

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// Observer is how the cluster learns of VMs. A pool's first VMs have the ids from
// 0 up, and its failed and then its parked ones follow. Lists of ids ascend, and are only lent.
type Observer interface {
	// Booted says that the VM runs, so that its node may register.
	Booted(pool int, id int32)
	// Stopped says that the VMs are still listed, but no longer run.
	Stopped(pool int, ids []int32, cause history.Ref)
	// Removed says that the VMs have vanished.
	Removed(pool int, ids []int32, cause history.Ref)
	// Busy counts the VMs that run pods, and those pods.
	Busy(pool int, ids []int32) (nodes, pods int)
	// HasNode reports whether the VM has joined the cluster.
	HasNode(pool int, id int32) bool
	// Accepted says that a write was accepted, whoever sent it.
	Accepted(call history.Ref)
}

// Kind is the kind of Azure resource that stands behind the pools.
type Kind uint8

const (
	// ScaleSets are uniform scale sets.
	ScaleSets Kind = iota
	// AgentPools are AKS agent pools, whose count is what was last asked for, whatever becomes of their VMs.
	AgentPools
	// SingleVMs stand alone, so no list hides one and no write displaces another's delete.
	SingleVMs
)

// Cloud is one subscription, with a scale set for each pool of a scenario.
type Cloud struct {
	engine   *sim.Engine
	history  *history.History
	settings *scenarios.Azure
	observer Observer

	sets       []scaleSet
	listed     []azureapi.ScaleSet // nil after a change
	operations []*operation
	faults     [history.Poll + 1][]*fault
	limits     limits
	throttle   *throttle // nil without throttling
	callTime   timer
}

// New returns the scenario's Azure at the start of a run. The history must already
// have its pools and faults.
func New(e *sim.Engine, h *history.History, s *scenarios.Scenario, kind Kind, o Observer) *Cloud {
	c := &Cloud{engine: e, history: h, settings: &s.Azure, observer: o, sets: make([]scaleSet, len(s.Pools))}
	c.limits = newLimits(&s.Azure)
	c.callTime = newTimer(e, s.Azure.CallTime, "callTime", "")
	for pool := range c.sets {
		c.populate(pool, &s.Pools[pool], kind)
	}
	if s.Azure.Throttling.Enabled {
		c.throttle = newThrottle(&s.Azure.Throttling, len(c.sets))
	}
	c.inject(s)
	for pool := range c.sets {
		c.publish(&c.sets[pool])
	}
	return c
}

func (c *Cloud) populate(pool int, spec *scenarios.Pool, kind Kind) {
	set := &c.sets[pool]
	*set = scaleSet{
		kind:       kind,
		pool:       pool,
		asked:      spec.VMs + spec.FailedVMs,
		startTime:  newTimer(c.engine, c.settings.StartTime, "startTime", spec.Name),
		spec:       spec,
		cores:      spec.Cores(),
		etag:       1,
		vms:        make([]vm, 0, 2*(spec.VMs+spec.FailedVMs)+8),
		createTime: newTimer(c.engine, c.settings.CreateTime, "createTime", spec.Name),
		deleteTime: newTimer(c.engine, c.settings.DeleteTime, "deleteTime", spec.Name),
	}
	if force := c.settings.ForceDeleteTime; force != nil {
		set.forceDeleteTime = newTimer(c.engine, *force, "forceDeleteTime", spec.Name)
	}
	set.add(spec.VMs, azureapi.Succeeded, azureapi.Running)
	if first := set.nextID; spec.FailedVMs > 0 {
		set.add(spec.FailedVMs, azureapi.Failed, azureapi.PowerUnknown)
		c.mishap(set, history.FailedAtStart, idRange(first, set.nextID), history.Ref{})
	}
	set.add(spec.Parked(), azureapi.Succeeded, azureapi.Deallocated)
	c.limits.largestVM = max(c.limits.largestVM, set.cores)
}

// CanRegister reports whether the VM still runs and is not being deleted.
func (c *Cloud) CanRegister(pool int, id int32) bool {
	v := c.sets[pool].find(id)
	return v != nil && v.Power == azureapi.Running && !v.deleting()
}

// Zone returns the zone of a VM that is there, or 0 in a scale set without zones.
func (c *Cloud) Zone(pool int, id int32) uint8 { return c.sets[pool].find(id).Zone }

// RoundTrip draws how long the next request takes. It is to land half-way.
func (c *Cloud) RoundTrip() time.Duration { return c.callTime.draw() }

// Peek returns the scale set as it is. It is no request: nothing counts it, and no
// fault touches it.
func (c *Cloud) Peek(pool int) azureapi.ScaleSet { return c.sets[pool].published }

// Watch returns the operation as it is, or nil if there is none of that ID. Like
// Peek, it is no request.
func (c *Cloud) Watch(id int) *azureapi.Watch {
	if id < 1 || id > len(c.operations) {
		return nil
	}
	return &c.operations[id-1].Watch
}

// publish ends each change of a scale set: it brings the lists, the samples and
// the use of quota up to date.
func (c *Cloud) publish(set *scaleSet) {
	if now := set.summary(); now != set.published {
		set.past.noteSet(set.published)
		set.published, c.listed = now, nil
	}
	sample := c.history.Sample(set.pool)
	sample.Capacity, sample.VMs, sample.Deleting = int32(set.capacity()), int32(set.count), int32(set.deleting)
	sample.Parked = int32(set.parkedVMs())
	c.charge(set)
}

func (c *Cloud) mishap(set *scaleSet, kind history.MishapKind, ids []int32, cause history.Ref) history.Ref {
	return c.history.AddMishap(history.Mishap{Entry: history.Because(set.pool, cause), Kind: kind, IDs: ids})
}

// A timer draws a time from a range, with a random stream of its own.
type timer struct {
	scenarios.Range
	rand sim.Rand
}

func newTimer(e *sim.Engine, r scenarios.Range, purpose, owner string) timer {
	if r.Min == r.Max {
		return timer{Range: r}
	}
	return timer{r, e.Rand(purpose, owner)}
}

func (t *timer) draw() time.Duration { return t.rand.Between(t.Min, t.Max) }
