package history

import "time"

// Topic is something that the real autoscaler logs.
type Topic uint8

// The topics, with what a Remark on each holds.
const (
	NoTopic Topic = iota

	// Of the main loop.

	Iteration      // one begins, with Count pods pending if it says so
	Woken          // an unschedulable pod ends the pause
	Failing        // it could not read Azure, and ends
	Unregistered   // Count instances have no node
	Unhealthy      // too many nodes are not Ready, so the iteration ends
	DeletingFailed // Count instances with creation errors
	DeletingAbsent // Count instances that never registered
	PodsAwaitNodes // pending pods, Count if it says so, fit on nodes that are there or on their way
	NoPods         // no pod needs a new node
	PodsTooNew     // so the scale-up waits
	PodsNeedNodes  // Count pods of the Workload
	AtMax          // so the pool is no option
	NoOption       // no pool can grow for them
	Growing        // From one size to Size, under Max
	GrowingToMin   // the same
	BackingOff     // For so long
	Unneeded       // VM's node, For so long
	RemovingNode   // VM's node, which has Count pods
	Undrainable    // a pod of the Workload keeps VM's node: Blocker
	Bounded        // the min is Count, and the max is Max
	AtMin          // so its nodes are no candidates; the min is Count
	PodMisfits     // Workload's pods do not fit the pool's template: Misfit
	DrainFailed    // VM's node, as the Workload's budget refused an eviction

	// Of the provider, and the refresh that runs beside the loop.

	Starting
	Exiting // for the reason Exit
	Refreshing
	SizeKept       // Size is answered from memory
	SizeRenewed    // From becomes Size
	Reloaded       // the list is good For so long
	ReloadFailed   // Status and Code
	SetMissing     // the list of scale sets lacks the pool
	GetFailed      // Status and Code
	VMListFailed   // Status and Code
	VMFailed       // VM is listed as failed; FastDelete
	PutAccepted    // Operation
	PutRefused     // Status and Code; a Limit of Max has From in use, and no room for Size more
	PutDone        // Operation
	PutFailed      // the same, and Code
	Parked         // Count VMs are deallocated, which leaves a target of Size
	StartAccepted  // Operation
	StartRefused   // Status and Code
	StartDone      // Operation
	StartFailed    // the same, and Code
	Deleting       // Count VMs, which are IDs; VM is the highest
	DeleteSent     // the same
	DeleteAccepted // the same, and Operation
	DeleteRefused  // the same, with Status and Code
	DeleteDone     // as DeleteAccepted
	DeleteFailed   // the same, and Code
)

// Remark is what one line of the autoscaler's log says. There are too many to
// keep, so they go to the history's Listener, if it has one.
type Remark struct {
	At, For    time.Duration
	Topic      Topic
	Exit       ExitReason
	Limit      Limit
	FastDelete bool
	Parks      bool // a delete is a deallocation
	Blocker    BlockerKind
	Workload   int32
	Pool       int

	From, Size, Max int
	Count, VM       int
	IDs             []int32
	Misfit          *Misfit

	Operation     int
	Status        int
	Code, Message string
}

// Say makes a remark that has only a topic.
func (h *History) Say(topic Topic) {
	if h.Listener != nil {
		h.sayTopic(topic)
	}
}

// sayTopic is apart so that Say, which each iteration calls, is inlined.
//
//go:noinline
func (h *History) sayTopic(topic Topic) { h.Tell(Remark{Topic: topic, Pool: NoPool}) }

// Tell makes any remark.
func (h *History) Tell(r Remark) {
	if h.Listener != nil {
		r.At = h.engine.Now()
		h.Listener(r)
	}
}
