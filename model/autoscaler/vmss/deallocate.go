package vmss

// This file has Deallocate mode, which only AKS's fork has. The size stays Azure's capacity, and the
// target is that less the VMs that the cached list has as parked.

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

var (
	branchParked       = history.NewBranch("vmss: VMs are deallocated")
	branchStarted      = history.NewBranch("vmss: a parked VM is started")
	branchStartRefused = history.NewBranch("vmss: a start is refused, and the next VM is tried")
	branchShortfall    = history.NewBranch("vmss: starts do not meet a scale-up, and a PUT follows")
	branchPowerFailed  = history.NewBranch("vmss: an accepted start or deallocation fails")
)

// lessParked takes the parked VMs off a size (countDeallocatedDeallocatingInstances).
func (s *scaleSet) lessParked(size int) (int, error) {
	s.vmsMu.Lock(s.Engine)
	err := s.renewStaleVMs()
	s.vmsMu.Unlock(s.Engine)
	if err != nil {
		return unknownSize, err
	}
	if size > 0 {
		s.History.Tell(history.Remark{Topic: history.Parked, Pool: s.pool, Count: s.parked, Size: size - s.parked})
	}
	return size - s.parked, nil
}

// countParked follows each change of the cached list.
func (s *scaleSet) countParked() {
	if !s.deallocates {
		return
	}
	s.parked = 0
	for _, vm := range s.vms {
		if vm.State.IsParked() {
			s.parked++
		}
	}
}

// parkingInstanceOf is the fork's instanceStatusFromVM for the states in which it differs.
// Fast delete does not apply.
func (s *scaleSet) parkingInstanceOf(vm azureapi.VM) cloudprovider.Instance {
	in := cloudprovider.Instance{ID: vm.ID, State: cloudprovider.Running}
	switch runs := vm.Power == azureapi.Running || vm.Power == azureapi.Starting; {
	case s.sentPower[vm.ID] == sentStart: // guarded trusts its own start over a list that may be old
	case vm.Provisioning == azureapi.Failed:
		if s.Settings.ReportsFailedStart && !runs {
			in.State, in.Failed = cloudprovider.Creating, true
		}
	case vm.Power == azureapi.Deallocating:
		in.State = cloudprovider.Deallocating
	case vm.Power == azureapi.Deallocated:
		in.State = cloudprovider.Deallocated
	}
	return in
}

// startParked starts up to delta deallocated VMs, with a call for each as long as it may try,
// and returns how many are still wanted. It cannot use a VM that is still deallocating.
func (s *scaleSet) startParked(delta int, mayTry func(id int32) bool, cause history.Ref) (shortfall int) {
	if _, err := s.lessParked(0); err != nil {
		return delta
	}
	for _, vm := range slices.Clone(s.vms) {
		if delta > 0 && vm.State == cloudprovider.Deallocated && mayTry(vm.ID) && s.startInstance(vm.ID, cause) {
			delta--
		}
	}
	if delta > 0 {
		s.History.Reach(branchShortfall)
	}
	return delta
}

// startInstance follows startInstances. The VM counts as running once Azure accepts the call.
func (s *scaleSet) startInstance(id int32, cause history.Ref) (started bool) {
	if s.awaitList(); !s.Owns(id) {
		return false
	}
	if s.hasState(id, cloudprovider.Running) {
		return true
	}
	s.vmsMu.Lock(s.Engine)
	op, err := s.client.Start(s.pool, []int32{id}, cause)
	s.vmsMu.Unlock(s.Engine)
	s.noteStart(id, err == nil)
	if err != nil {
		s.History.Reach(branchStartRefused)
		return false
	}
	s.History.Reach(branchStarted)
	s.mark(id, cloudprovider.Running)
	s.Processes.Go(tick.Watcher, func() {
		if !s.watchPower(op) {
			s.noteFailedStart(id)
		}
	})
	return true
}

// deallocateInstances follows deallocateInstances. It sends a VM that is still deallocating again.
func (s *scaleSet) deallocateInstances(d cloudprovider.Deletion) error {
	d.IDs = slices.DeleteFunc(slices.Clone(d.IDs), func(id int32) bool {
		return s.hasState(id, cloudprovider.Deallocated)
	})
	if len(d.IDs) == 0 {
		return nil
	}
	op, err := s.beginDelete(&d)
	if err != nil {
		return err
	}
	s.History.Reach(branchParked)
	for _, id := range d.IDs {
		s.mark(id, cloudprovider.Deallocating)
	}
	s.Processes.Go(tick.Watcher, func() {
		if s.watchPower(op) {
			for _, id := range d.IDs {
				s.mark(id, cloudprovider.Deallocated)
			}
		}
	})
	return nil
}

// watchPower waits for a start or a deallocation. A failure only expires the VM list.
func (s *scaleSet) watchPower(op azureapi.Operation) (succeeded bool) {
	_, err := s.client.Wait(op, s.deadline())
	if err != nil {
		s.History.Reach(branchPowerFailed)
		if s.History.Tracing {
			s.History.Notef(s.pool, "the provider learns that a start or deallocation failed (%s)", failureOf(err).Code)
		}
		s.expireVMs()
	}
	return err == nil
}

// parks reports whether the deletion is carried out as a deallocation.
func (s *scaleSet) parks(d cloudprovider.Deletion) bool {
	return s.deallocates && (!d.Unregistered || s.Settings.ParksUnregistered)
}
