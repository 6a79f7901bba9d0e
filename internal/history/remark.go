package history

import "time"

// Topic is something that the real autoscaler logs.
type Topic uint8

// The topics, with what a Remark on each holds.
const (
	NoTopic Topic = iota

	// Of the main loop.

	Iteration      // one begins
	Woken          // an unschedulable pod ends the pause
	Unregistered   // A instances have no node
	DeletingFailed // A instances with creation errors
	DeletingAbsent // A instances that never registered
	PodsAwaitNodes // some pending pods fit on nodes that are there or on their way
	NoPods         // no pod needs a new node
	PodsTooNew     // so the scale-up waits
	PodsNeedNodes  // A pods
	NoOption       // no pool can grow for them
	Growing        // from A to B, with a max of C
	GrowingToMin   // the same
	BackingOff     // For so long
	Unneeded       // node A, For so long
	RemovingNode   // node A

	// Of the provider, and the refresh that runs beside the loop.

	Starting
	Refreshing
	SizeKept       // A is answered from memory
	SizeRenewed    // A becomes B
	Reloaded       // the list is good For so long
	ReloadFailed   // Status and Code
	VMListFailed   // Status and Code
	VMFailed       // VM A is listed as failed; B is 1 with fast delete
	PutAccepted    // the operation is C
	PutRefused     // Status and Code
	PutDone        // the operation is C
	PutFailed      // the same, and Code
	Deleting       // A VMs, which are IDs; B is the highest
	DeleteAccepted // the same; the operation is C
	DeleteRefused  // the same, with Status and Code
	DeleteDone     // as DeleteAccepted
	DeleteFailed   // the same, and Code
)

// Remark is what one line of the autoscaler's log says. There are too many to
// keep, so they go to the history's Listener, if it has one.
type Remark struct {
	At, For time.Duration
	Topic   Topic
	Pool    int
	A, B, C int
	IDs     []int32
	Status  int
	Code    string
}

// Say makes a remark that holds at most two numbers.
func (h *History) Say(topic Topic, pool, a, b int) {
	if h.Listener != nil {
		h.sayNumbers(topic, pool, a, b)
	}
}

// sayNumbers is apart so that Say is inlined.
//
//go:noinline
func (h *History) sayNumbers(topic Topic, pool, a, b int) {
	h.Tell(Remark{Topic: topic, Pool: pool, A: a, B: b})
}

// Tell makes any remark.
func (h *History) Tell(r Remark) {
	if h.Listener != nil {
		r.At = h.engine.Now()
		h.Listener(r)
	}
}
