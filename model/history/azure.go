package history

import "time"

// API is a kind of request to Azure.
type API uint8

// The requests.
const (
	ListScaleSets API = iota
	GetScaleSet
	ListVMs
	SetCapacity
	DeleteInstances
	Deallocate
	Start
	Poll
)

func (a API) String() string {
	return [...]string{
		"listScaleSets", "getScaleSet", "listVMs", "setCapacity", "deleteInstances", "deallocate", "start", "poll",
	}[a]
}

// IsWrite reports whether such a request changes a scale set.
func (a API) IsWrite() bool { return SetCapacity <= a && a <= Start }

// ScalesDown reports whether such a request takes the VMs that it names out of service.
func (a API) ScalesDown() bool { return a == DeleteInstances || a == Deallocate }

// Actor is who did something to a scale set.
type Actor uint8

// The actors.
const (
	Autoscaler Actor = iota
	Azure
	Outside
)

func (a Actor) String() string { return [...]string{"autoscaler", "azure", "outside"}[a] }

// Outcome is what became of a write, or will if the run goes on.
type Outcome uint8

// The outcomes.
const (
	Succeeded Outcome = iota
	Failed            // accepted, and the operation failed later
	Hung
	Rejected  // refused at once, or it never arrived; nothing changed
	LostReply // carried out, but the caller got an error
)

func (o Outcome) String() string {
	return [...]string{"succeeded", "failed", "hung", "rejected", "lostReply"}[o]
}

// Limit is something of which a subscription has only so much.
type Limit uint8

// The limits.
const (
	NoLimit Limit = iota
	CoreQuota
	SpotQuota
	Subnet
)

// Call is a write to Azure, at the time when it lands. Its cause is the Decision
// behind it, or the Input if it comes from outside.
type Call struct {
	Entry
	API     API
	By      Actor
	Outcome Outcome
	// Fault is the fault that touched it, if any.
	Fault Ref
	// Size is the SizeChange that gave the autoscaler the size that it held then.
	Size Ref
	// Ends is when its operation ends: sim.Never if it hangs.
	Ends time.Duration
	// Code is the error code of a call or operation that failed.
	Code string
	// Status is the HTTP status with which Azure refused it.
	Status int
	// Limit is the limit of the subscription for which Azure refused it, if any.
	Limit Limit

	IDs            []int32 // the instances that it names, unless it is a PUT
	Capacity       int     // what a PUT asks for
	CapacityBefore int
	Creates        int   // VMs that it began to create
	FirstNew       int32 // the id of the first of those; the others follow it
	Removes        int   // VMs that it began to remove
	RemovesWorking int   // those of them, or of those that it parks, that were running and had not failed
	Resumes        int   // parked VMs that it began to start
	Leaves         int   // VMs that are not being deleted afterwards
	Parked         int   // those of them that are parked
}

// AddCall records a write.
func (h *History) AddCall(c Call) Ref {
	h.stamp(&c.Entry)
	c.Size = h.Size(c.Pool)
	h.Keep(callBytes + idBytes*len(c.IDs))
	h.keepVMs(c.Creates)
	return add(h, Calls, &h.Calls, c)
}

// BadRead is a read that failed or lied. Its cause is the fault; it has none if
// Azure throttled it.
type BadRead struct {
	Entry
	API  API
	Code string // empty for a lie, unless that leaves the scale set out
	Lied bool
}

// AddBadRead records a read that failed or lied.
func (h *History) AddBadRead(r BadRead) Ref {
	h.stamp(&r.Entry)
	return add(h, BadReads, &h.BadReads, r)
}

// MishapKind is a way in which a VM can be listed and yet be of no use.
type MishapKind uint8

// The kinds of mishap.
const (
	FailedAtStart  MishapKind = iota // the scenario starts with it failed
	FailedToCreate                   // its creation failed
	NeverRegisters                   // it runs, but no node will come
	LeftStopped                      // a failed delete or an eviction left it stopped
	IDMismatch                       // its node has another spelling of its provider ID
	FailedToStart                    // it was parked, and its start failed
)

// Mishap is VMs going wrong. Its cause is the Call or Input that led to it.
type Mishap struct {
	Entry
	Kind MishapKind
	IDs  []int32
}

// AddMishap records VMs going wrong.
func (h *History) AddMishap(m Mishap) Ref {
	h.stamp(&m.Entry)
	h.Keep(mishapIDBytes * len(m.IDs))
	return add(h, Mishaps, &h.Mishaps, m)
}

// Removal is VMs that vanish together, or that an eviction or a deallocation stops. Its
// cause is the Call or Input that removed them.
type Removal struct {
	Entry
	By   Actor
	IDs  []int32
	Busy int // those of them that still ran pods
	Pods int
	// Unused are those that were bought during the run and never became a node. A VM
	// that Azure failed to allocate was not bought.
	Unused []int32
	// Parked says that they were deallocated, and can be started again.
	Parked bool
	// Surge is those of them that an upgrade had added or renewed, and still counted on.
	Surge int
}

// AddRemoval records VMs vanishing.
func (h *History) AddRemoval(r Removal) Ref {
	h.stamp(&r.Entry)
	h.Keep(idBytes * (len(r.IDs) + len(r.Unused)))
	if !r.Parked {
		h.keepVMs(-len(r.IDs))
	}
	return add(h, Removals, &h.Removals, r)
}
