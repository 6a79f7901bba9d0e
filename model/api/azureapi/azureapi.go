// Package azureapi is the line between the autoscaler and Azure: the calls that a
// scale-set provider can make, and what comes back. Pools are numbered in the
// order of the scenario.
package azureapi

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// Client is Azure as one autoscaler process sees it. Every method may make the
// running process wait. Errors are of type *Failure.
//
// The lists that it returns are never written to again, and the caller must not
// write to them either, so an unchanged list can be handed out twice.
type Client interface {
	// ListScaleSets returns an entry for each pool.
	ListScaleSets() ([]ScaleSet, error)
	GetScaleSet(pool int) (ScaleSet, error)
	ListVMs(pool int) ([]VM, error)
	// SetCapacity is the PUT. An ifMatch of zero sends no precondition.
	SetCapacity(pool, capacity int, ifMatch ETag, cause history.Ref) (Operation, error)
	DeleteInstances(r Removal, force bool) (Operation, error)
	Deallocate(r Removal) (Operation, error)
	Start(pool int, ids []int32, cause history.Ref) (Operation, error)
	// Wait returns when the client learns that the operation has ended, with the
	// ETag of its result if it has one, or fails with CodePollingTimeout at the
	// deadline.
	Wait(op Operation, deadline time.Duration) (ETag, error)
}

// CallTimeout is what the provider allows each list and write (vmssContextTimeout).
// It sets no limit on the read of one scale set.
const CallTimeout = 3 * time.Minute

// A Removal asks to delete or deallocate VMs.
type Removal struct {
	Pool int
	IDs  []int32
	// Deadline is the caller's, whose CallTimeout may have begun well before the call.
	Deadline time.Duration
	Cause    history.Ref
}

// ETag is the version of a scale set. Zero means none.
type ETag int64

// ScaleSet is what a read says of one scale set.
type ScaleSet struct {
	Capacity int
	ETag     ETag
	Missing  bool // the list lacks it
	// Provisioning is Updating during a PUT, and else how the last operation ended.
	Provisioning Provisioning
	// Misread names the history.BadRead if a fault made this answer stale or wrong.
	// It is for the record of causes; no logic may look at it.
	Misread history.Ref
}

// Operation is an accepted write that goes on in Azure.
type Operation struct {
	ID   int
	Call history.Ref // the history.Call that began it
	// RetryAfter is how long Azure asks the caller to wait before the first poll.
	RetryAfter time.Duration
}

// VM is an instance of a scale set.
type VM struct {
	ID           int32
	Provisioning Provisioning
	Power        Power
	Zone         uint8 // 0 in a scale set without zones
}

// IsParked reports whether the VM is deallocated or deallocating, and has not failed.
func (vm VM) IsParked() bool {
	return vm.Provisioning != Failed && (vm.Power == Deallocating || vm.Power == Deallocated)
}

// Provisioning is a VM's provisioningState.
type Provisioning uint8

// The provisioning states.
const (
	ProvisioningAbsent Provisioning = iota
	Creating
	Updating
	Succeeded
	Failed
	Deleting
	Migrating
)

// Power is a VM's power state.
type Power uint8

// The power states.
const (
	PowerUnknown Power = iota
	Starting
	Running
	Stopping
	Stopped
	Deallocating
	Deallocated
)
