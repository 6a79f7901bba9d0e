package vmss

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchNoNodes   = history.NewBranch("vmss: a missing scale set has no instances")
	branchThrottled = history.NewBranch("vmss: a throttled list keeps the old VMs")
	branchVMsListed = history.NewBranch("vmss: the VMs are listed anew")
)

// Nodes lists the VMs again whenever their number is not the size, which wipes
// the provider's own Deleting marks.
func (s *scaleSet) Nodes() ([]cloudprovider.Instance, error) {
	size, err := s.readSize()
	if err != nil {
		if s.does.MissingSetHasNoNodes && s.notFound(err) {
			s.History.Reach(branchNoNodes)
			s.note("the scale set is not found, so the provider reports no instances")
			return nil, nil
		}
		return nil, err
	}
	s.vmsMu.Lock(s.Engine)
	if len(s.vms) != size || !s.fresh(s.vmsAt, s.config.VMListLife) {
		err = s.fetchVMs()
	}
	vms := s.vms
	s.vmsMu.Unlock(s.Engine)
	if err != nil {
		return nil, err
	}
	return vms, nil
}

// renewStaleVMs renews a stale VM list for a delete, in the releases that do
// (validateInstanceCacheWithoutLock). The caller holds vmsMu.
func (s *scaleSet) renewStaleVMs() error {
	if !s.topsUpVMs() || s.fresh(s.vmsAt, s.config.VMListLife) {
		return nil
	}
	return s.fetchVMs()
}

// topsUpVMs also holds in Deallocate mode: the fork had this before upstream did.
func (s *scaleSet) topsUpVMs() bool { return s.does.DeleteTopsUpVMs || s.deallocates }

// fetchVMs follows updateInstanceCache. The caller holds vmsMu.
func (s *scaleSet) fetchVMs() error {
	if s.does.VMListNeedsScaleSet && !s.isListed() {
		return cloudprovider.ErrNoScaleSet
	}
	at := s.now() // the list's life begins before the call
	if jitter := int64(s.config.VMJitter / time.Second); jitter > 0 {
		at -= stamp(s.jitter.Int64N(jitter+1)) * stamp(time.Second)
	}
	vms, err := s.client.ListVMs(s.pool)
	if err == nil {
		s.History.Reach(branchVMsListed)
		s.replaceVMs(vms)
		s.countParked()
		s.vmsAt, s.vmsListedAt = at, at
		return nil
	}
	failure := failureOf(err)
	if !s.throttled(failure) {
		return err
	}
	s.History.Reach(branchThrottled)
	s.note("the list of VMs is throttled; the provider goes on with the old one")
	if s.does.ThrottledVMListWaits {
		at = max(at, s.now()+stamp(failure.RetryAfter-s.config.VMListLife))
	}
	s.vmsAt = at
	return nil
}

// replaceVMs makes a new slice, so that those who hold the old one see no later mark.
func (s *scaleSet) replaceVMs(listed []azureapi.VM) {
	if len(listed) > 0 && len(listed) == len(s.source) && &listed[0] == &s.source[0] {
		s.unmarkVMs()
		return
	}
	vms, ascend, last := make([]cloudprovider.Instance, len(listed)), true, int32(-1)
	for i, vm := range listed {
		if vm.Provisioning == azureapi.Succeeded && !s.deallocates { // nearly all are
			vms[i] = cloudprovider.Instance{ID: vm.ID, State: cloudprovider.Running}
		} else {
			vms[i] = s.instanceOf(vm)
		}
		if vm.ID <= last {
			ascend = false
		}
		last = vm.ID
	}
	s.vms, s.vmsAscend, s.current = vms, ascend, nil
	s.source, s.marked = listed, s.marked[:0]
}

// unmarkVMs is replaceVMs for the very list that Azure gave last time: only the
// provider's own marks can differ.
func (s *scaleSet) unmarkVMs() {
	vms := slices.Clone(s.vms)
	for _, i := range s.marked {
		vms[i] = s.instanceOf(s.source[i])
		s.marksChanged()
	}
	s.vms, s.marked = vms, s.marked[:0]
}

// marksChanged drops the index of the cached VMs, where that shows their marks.
func (s *scaleSet) marksChanged() {
	if s.does.HasInstanceSeesDeleting {
		s.current = nil
	}
}

// instanceOf follows instanceStatusFromVM.
func (s *scaleSet) instanceOf(vm azureapi.VM) cloudprovider.Instance {
	if s.deallocates && (vm.Provisioning == azureapi.Succeeded || vm.Provisioning == azureapi.Failed) {
		return s.parkingInstanceOf(vm)
	}
	in := cloudprovider.Instance{ID: vm.ID, State: cloudprovider.Running}
	switch vm.Provisioning {
	case azureapi.Creating:
		in.State = cloudprovider.Creating
	case azureapi.Deleting:
		in.State = cloudprovider.Deleting
		s.doom(vm.ID)
	case azureapi.Failed:
		if s.does.FailedVMIsCreateError || s.config.FastDelete {
			if vm.Power != azureapi.Running && vm.Power != azureapi.Starting {
				in.State, in.Failed = cloudprovider.Creating, true
			}
		} else if s.does.FailedVMHasNoState {
			in.State = cloudprovider.Unset
		}
	case azureapi.Updating, azureapi.ProvisioningAbsent:
		if s.does.UpdatingVMKeepsState || s.deallocates {
			if old := s.vm(vm.ID); old != nil {
				return *old
			}
		}
		if s.does.UpdatingVMKeepsState || vm.Provisioning == azureapi.ProvisioningAbsent {
			in.State = cloudprovider.Unset
		}
	}
	return in
}

// hasState reports whether the VM list shows the VM in that state. A list that
// could not be renewed shows nothing (getInstanceByProviderID).
func (s *scaleSet) hasState(id int32, state cloudprovider.State) bool {
	s.vmsMu.Lock(s.Engine)
	err := s.renewStaleVMs()
	vm := s.vm(id)
	s.vmsMu.Unlock(s.Engine)
	return err == nil && vm != nil && vm.State == state
}

// mark writes into the slice that Nodes has handed out
// (setInstanceStatusByProviderID).
func (s *scaleSet) mark(id int32, state cloudprovider.State) {
	s.vmsMu.Lock(s.Engine)
	_ = s.renewStaleVMs() // an old list is marked all the same
	if i := s.indexOf(id); i >= 0 && s.vms[i].State != state {
		if s.vms[i].State.IsParked() {
			s.parked--
		}
		if state.IsParked() {
			s.parked++
		}
		s.vms[i].State, s.vms[i].Failed = state, false
		s.marked = append(s.marked, i)
		s.marksChanged()
	}
	if !s.topsUpVMs() {
		s.vmsAt = s.now()
	}
	s.vmsMu.Unlock(s.Engine)
}

// vm returns the VM's place in the cached list, or nil.
func (s *scaleSet) vm(id int32) *cloudprovider.Instance {
	if i := s.indexOf(id); i >= 0 {
		return &s.vms[i]
	}
	return nil
}

func (s *scaleSet) indexOf(id int32) int {
	if !s.vmsAscend || len(s.vms) == 0 {
		return slices.IndexFunc(s.vms, func(in cloudprovider.Instance) bool { return in.ID == id })
	}
	// Most lists have no gaps.
	if i := int(id - s.vms[0].ID); i >= 0 && i < len(s.vms) && s.vms[i].ID == id {
		return i
	}
	if i, found := slices.BinarySearchFunc(s.vms, cloudprovider.Instance{ID: id}, byID); found {
		return i
	}
	return -1
}

func byID(a, b cloudprovider.Instance) int { return cmp.Compare(a.ID, b.ID) }
