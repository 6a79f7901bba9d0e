package vmss

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

// This file has the rules by which guarded keeps the cached size true.

// boundedSize returns the size less those of the VMs that were never subtracted,
// as far as the minimum allows. The caller holds sizeMu.
func (s *scaleSet) boundedSize(ids []int32) int {
	size := s.curSize
	for _, id := range ids {
		if !s.subtracted[id] && size > s.min {
			size--
		}
		s.subtracted[id] = true
	}
	return size
}

// renewSizes takes the capacities just listed, before the failure of one set's
// reads can end the reload. A Spot size needs such a read, and is only expired.
func (p *provider) renewSizes() {
	for i := range p.sets {
		s := &p.sets[i]
		if s.sizeAt = never; !s.spot {
			_, _ = s.readSize() // Nodes meets the same error next
		}
	}
}

// watchSize renews a size that nobody has read for twice its life, as when another set's reads block the main loop.
func (s *scaleSet) watchSize() {
	overdue := 2 * max(s.config.ListLife, time.Minute)
	for {
		s.Engine.Sleep(cmp.Or(s.lifeLeft(s.sizeReadAt, overdue), overdue))
		if s.fresh(s.sizeReadAt, overdue) {
			continue
		}
		if set, err := s.client.GetScaleSet(s.pool); err == nil {
			s.store(set)
			s.sizeAt = never
			_, _ = s.readSize() // it has the next turn for that
		}
	}
}

// restoreSurvivors takes back the subtractions of earlier deletes that a count shows to have failed.
// It waits for no lock, as the count would grow old, and does not put the next renewal off.
func (s *scaleSet) restoreSurvivors(vms []azureapi.VM, next []int32) {
	staying, survivors := 0, false
	for _, vm := range vms {
		if again := s.subtracted[vm.ID] && slices.Contains(next, vm.ID); vm.Provisioning != azureapi.Deleting && !again {
			staying, survivors = staying+1, survivors || s.subtracted[vm.ID]
		}
	}
	if at := s.sizeAt; survivors && staying > s.curSize && !s.sizeMu.Held() {
		s.setCurSize(sourcedSize{size: staying, reason: history.SizeRead})
		s.sizeAt = at
	}
}

// checkFirstSize holds the size of a new process against the list that came after it.
func (s *scaleSet) checkFirstSize() {
	if s.noteSurplus(len(s.vms)-len(s.doomed), s.curSize); s.surplus.until > 0 {
		s.sizeAt = never
		_, _ = s.readSize() // the main loop meets the same error next
	}
}

// mayHaveMoreVMs reports whether the cached list casts doubt on a capacity. That may leave out a VM
// whose delete failed, which then makes up the number for one that was not listed yet.
func (s *scaleSet) mayHaveMoreVMs(capacity int) bool {
	doomed := func(vm cloudprovider.Instance) bool { return s.doomed[vm.ID] }
	unsure := s.Engine.Now() < s.surplus.until || s.vmsListedAt < s.trustsListFrom && s.now() >= s.trustsListFrom
	return capacity < len(s.vms) || unsure || len(s.doomed) > 0 && slices.ContainsFunc(s.vms, doomed)
}

// checkAgainstVMs lists the VMs anew, and returns the size that is left once those being deleted have gone.
// Unlike the capacity, that stays true while they go. The caller holds sizeMu.
func (s *scaleSet) checkAgainstVMs(capacity sourcedSize) sourcedSize {
	s.vmsMu.Lock(s.Engine)
	err := s.fetchVMs() // if it fails, the old list is the best that there is
	staying, undoomed := 0, 0
	for _, vm := range s.vms {
		if vm.State != cloudprovider.Deleting {
			staying++
		}
		if !s.doomed[vm.ID] {
			undoomed++
		}
	}
	deleting := len(s.vms) - staying
	s.vmsMu.Unlock(s.Engine)
	s.noteSurplus(undoomed, capacity.size)
	s.omitsGoing = s.omitsGoing || capacity.size < staying+deleting && undoomed < staying+deleting
	if staying > capacity.size {
		s.listed.capacity = sourcedSize{size: staying, reason: history.SizeRead} // or the next renewal could go back
		return s.listed.capacity
	}
	if left := max(staying, capacity.size-deleting); err == nil && left < capacity.size {
		return sourcedSize{size: left, reason: history.SizeRead}
	}
	return capacity
}

// A surplus is a list with more VMs than the capacity, and than the doomed ones explain. An earlier process
// may have failed to delete them. Once the set grows, they hide new VMs that the list still lacks.
type surplus struct {
	capacity int
	until    time.Duration
}

// noteSurplus takes the number of listed VMs that are neither doomed nor being deleted.
func (s *scaleSet) noteSurplus(staying, capacity int) {
	if staying > capacity {
		s.surplus = surplus{capacity, s.Engine.Now() + s.config.ListLife + listLag}
	}
}
