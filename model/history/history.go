// Package history is the record of one run: the calls, the changes of state and
// what caused each. Verdicts, explanations and plots are functions of it alone.
//
// Times are since the start of the run. Pools and workloads are numbered in the
// order of the scenario.
package history

import (
	"time"

	"github.com/azscalesim/azscalesim/sim"
)

// History holds a table for each kind of thing that can happen, in order of time.
type History struct {
	// End is the last second that ran.
	End time.Duration
	// ProvisionTime and LongestBackoff are max-node-provision-time and
	// max-node-group-backoff-duration, on which the default wait of a pod rests.
	ProvisionTime, LongestBackoff time.Duration
	ScanInterval                  time.Duration
	ScaleDown                     ScaleDownSettings
	// ScaleUpTime is the longest that a pod waits if nothing goes wrong, and the
	// autoscaler has its default flags.
	ScaleUpTime time.Duration
	// RegisterTime is the longest that a running VM takes to become a node.
	RegisterTime time.Duration

	Pools     []Pool
	Workloads []Workload
	Faults    []Fault

	Inputs    []Input
	Decisions []Decision
	Calls     []Call
	BadReads  []BadRead
	Sizes     []SizeChange
	Mishaps   []Mishap
	Removals  []Removal
	Backoffs  []Backoff
	Exits     []Exit
	Spans     []Span
	Waits     []Wait
	Empties   []Empty
	Blocked   []Blocked
	Reads     Reads
	Varies    Variation

	// RealCode says what ran in place of our model.
	RealCode RealCode `digest:"-"`
	// Tracing asks for Notes. Neither they nor Reached are part of the digest.
	Tracing bool     `digest:"-"`
	Notes   []Note   `digest:"-"`
	Reached Branches `digest:"-"`
	// Listener, if not nil, hears what the real autoscaler would log.
	Listener func(Remark) `digest:"-"`

	engine  *sim.Engine
	seq     int32
	scaleIn Ref
	mishaps mishapIndex
	memory  memory
}

// RealCode is a part of the autoscaler that a user has plugged in, in words for that user.
type RealCode string

// What can be plugged in.
const (
	NoRealCode     RealCode = ""
	RealProvider   RealCode = "your provider"
	RealAutoscaler RealCode = "your autoscaler"
)

// ScaleDownSettings are what the autoscaler's flags say of an empty node.
type ScaleDownSettings struct {
	// Off and KeepsUnready rule its removal out: scale-down-enabled, scale-down-unready-enabled.
	Off, KeepsUnready bool
	// HasClusterMinimum says that cores-total, memory-total or gpu-total has a lower bound.
	HasClusterMinimum bool
	// UnregisteredWait is the longest that the flags and a delete take to remove a VM that has no node.
	UnregisteredWait                time.Duration
	DelayAfterAdd, DelayAfterDelete time.Duration
}

// PoolScaleDown is the part of that which differs between pools.
type PoolScaleDown struct {
	// KeepsEmpty says that an empty node is not under the utilization threshold. DaemonSetShare
	// is its utilization, in percent.
	KeepsEmpty     bool
	DaemonSetShare int
	// Wait is the longest that the flags and a delete take to remove it, and UnreadyWait the same if it is not Ready.
	Wait, UnreadyWait time.Duration
}

// New returns an empty history that reads the time from the engine.
func New(engine *sim.Engine) *History { return &History{engine: engine} }

// NoPool stands where an entry concerns no pool, or all of them.
const NoPool = -1

// Pool is a node group and the course of its numbers.
type Pool struct {
	Name     string
	Min, Max int // at the start
	// Deallocates says that it is in Deallocate mode.
	Deallocates bool
	// Edits are the later bounds, in order.
	Edits []Bounds
	// VMSize is empty unless the scenario gives one.
	VMSize string
	// HourlyCost is what one VM adds to the cost in an hour. It has no bearing on what happens.
	HourlyCost float64 `digest:"-"`
	// GPUTime is for how long a new node is Ready before it has its GPUs. The digest sees what comes of that.
	GPUTime time.Duration `digest:"-"`
	// SizeLife is how long the provider keeps a size, as configured. It is zero
	// for a provider that keeps none.
	SizeLife time.Duration
	// SizeLifeOverflows says that the release turns that into centuries by mistake.
	SizeLifeOverflows bool
	// ScaleDown is what the flags and the pool's tags say of its empty nodes.
	ScaleDown PoolScaleDown
	// Samples has the state at the end of second 0, and of each later second that
	// changed it.
	Samples []Sample

	size Ref // the latest SizeChange
}

// Workload is a set of like pods.
type Workload struct {
	Name string
	// Pools are those in which its pods may run and fit on an empty node.
	Pools []int
	// Misfits says why not, for each pool that it names, if there is no such pool.
	Misfits []PoolMisfit
	// Expendable says that its priority is below expendable-pods-priority-cutoff.
	Expendable bool
	// DaemonSet says that it has a pod on each of some nodes. No table counts those.
	DaemonSet bool
	// Demand has its state at the end of second 0, and of each later second that
	// changed it.
	Demand []Demand
	// Autoscaled says that a pod autoscaler is meant to set its replicas.
	Autoscaled bool
}

// PoolMisfit is why a workload's pods cannot run on an empty node of a pool.
type PoolMisfit struct {
	Pool int
	Misfit
}

// Fault is an injected fault of the scenario.
type Fault struct {
	Name string // its own, or one made from its place in the file
	// Summary says what it does in a few words: "deleteInstances fails after 5s".
	Summary     string
	Pool        int
	From, Until time.Duration // Until is sim.Never if it does not end
	Fired       int
	FirstFired  time.Duration
}

// Fire counts a time that the scenario's i-th fault took effect, and returns the count.
func (h *History) Fire(i int) int {
	f := &h.Faults[i]
	if f.Fired == 0 {
		f.FirstFired = h.engine.Now()
	}
	f.Fired++
	return f.Fired
}

// Reads counts the requests for information that the autoscaler sent to Azure,
// failed ones included.
type Reads struct {
	ListScaleSets, GetScaleSet, ListVMs, Polls int
}
