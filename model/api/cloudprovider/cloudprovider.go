// Package cloudprovider is the line between the main loop and a cloud provider. It
// has the part of upstream's CloudProvider and NodeGroup that bears on sizes.
package cloudprovider

import (
	"errors"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// Start builds a provider with empty memory. It runs in a process at each start
// of the autoscaler, which exits if it fails.
type Start func(Env) (Provider, error)

// Env is what one process of the autoscaler gives its provider.
type Env struct {
	Engine    *sim.Engine
	Processes *sim.Group // background work goes here, so that it dies with the autoscaler
	History   *history.History
	Settings  *release.Settings
	Pools     []Pool
	// Crash ends the autoscaler as a Go panic would. It does not return.
	Crash func(pool int, cause history.Ref)
}

// Pool is a node group as the autoscaler is told of it.
type Pool struct {
	Name     string
	Min, Max int
	Spot     bool
	// Deallocates says that a scale-down parks its VMs.
	Deallocates bool
}

// Provider is a cloud provider.
type Provider interface {
	// Refresh opens each iteration of the main loop. It may wait.
	Refresh() error
	Group(pool int) Group
}

// Cached is a Provider that knows for how long it will answer from memory.
type Cached interface {
	// CachedUntil returns the instant before which, if nothing else happens, Refresh
	// does nothing, and TargetSize nothing but repeat its answer. With nodes set, the same holds for Nodes.
	CachedUntil(nodes bool) time.Duration
}

// Group is a node group. The methods that return an error alone, or a size or a
// list with one, may make the running process wait.
type Group interface {
	TargetSize() (int, error)
	IncreaseSize(delta int, cause history.Ref) error
	DecreaseTargetSize(delta int, cause history.Ref) error
	DeleteNodes(Deletion) error
	// Nodes lists the instances. As upstream, the slice is the provider's own: a
	// state that DeleteNodes changes later shows in it. Its IDs never change.
	Nodes() ([]Instance, error)

	// Owns reports whether NodeGroupForNode finds this group for the instance.
	Owns(id int32) bool
	HasInstance(id int32) Presence
	// Revision changes whenever an answer of Owns or HasInstance may have, or an error is
	// attached in a list of Nodes. While it stands still the incremental snapshot asks no more.
	Revision() uint64
	// RevisionOf is the same for the instances of one block (package blocks).
	RevisionOf(id int32) uint64
}

// Deletion is a call of DeleteNodes or ForceDeleteNodes.
type Deletion struct {
	IDs []int32 // the provider may keep the slice
	// Unregistered says that the nodes are stand-ins for VMs that never registered.
	Unregistered bool
	// Force selects ForceDeleteNodes, which may answer ErrNotImplemented.
	Force bool
	Cause history.Ref
}

// Instance is a machine as the provider lists it.
type Instance struct {
	ID    int32
	State State
	// Failed says that a creation error is attached.
	Failed bool
}

// SameList reports whether two answers of Nodes are one and the same slice.
func SameList(a, b []Instance) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// State is an instance's state.
type State uint8

// The states of an instance.
const (
	Unset State = iota
	Running
	Creating
	Deleting
	Deallocating
	Deallocated
)

// IsParked reports whether the state is one of the last two, which only AKS's fork has.
func (s State) IsParked() bool { return s == Deallocating || s == Deallocated }

// Presence is the answer of HasInstance.
type Presence uint8

// The answers of HasInstance. With the last two it also says "not implemented".
const (
	Present Presence = iota
	Gone
	MaybePresent
	MaybeGone
)

// The kinds of error that a provider returns, besides a *azureapi.Failure handed on.
var (
	ErrMinSize         = errors.New("the group is at its minimum size")
	ErrMaxSize         = errors.New("the increase passes the maximum size")
	ErrBadDelta        = errors.New("the change of size has the wrong sign")
	ErrUnknownInstance = errors.New("the instance belongs to no known group")
	ErrNoScaleSet      = errors.New("the scale set is not listed")
	ErrSizeUnknown     = errors.New("the size is not known")
	ErrNotImplemented  = errors.New("not implemented")
)
