package vmss

// This file has what the rules of guarded mean in Deallocate mode.

import (
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

// lastPower is the last call that the provider sent about a VM's power. A list may not show it yet.
type lastPower uint8

const (
	sentNothing lastPower = iota
	sentDeallocate
	sentStart
	// triedStart is a start whose call failed, and which may have landed.
	triedStart
	// failedStart is one that Azure accepted, and whose operation has failed.
	failedStart
)

func (s *scaleSet) noteDeallocate(ids []int32) {
	if s.sentPower != nil {
		for _, id := range ids {
			s.sentPower[id] = sentDeallocate
		}
	}
}

func (s *scaleSet) noteStart(id int32, accepted bool) {
	if s.sentPower != nil {
		if s.sentPower[id] = triedStart; accepted {
			s.sentPower[id] = sentStart
		}
	}
}

func (s *scaleSet) noteFailedStart(id int32) {
	if s.sentPower[id] != sentStart {
		return
	}
	s.sentPower[id] = failedStart
	if i := s.indexOf(id); i >= 0 {
		s.marked = append(s.marked, i) // so that its state is taken from the next list, even if that is the same
	}
}

// addParked enters a listed VM that is not being deleted in a count.
func (s *scaleSet) addParked(c *count, vm azureapi.VM) {
	sent := s.sentPower[vm.ID]
	if vm.IsParked() || sent == sentDeallocate || sent == triedStart {
		c.maybeParked[vm.ID] = true
	}
	if vm.IsParked() && vm.Power == azureapi.Deallocated && sent != sentStart && sent != failedStart {
		c.parked++
	}
}

// countAndResume is a scale-up that starts what the max has room for, and adds the shortfall
// to a capacity that includes the VMs that stay parked.
func (s *scaleSet) countAndResume(delta int, cause history.Ref) error {
	c, err := s.count(increaseCountLimit)
	if err == nil {
		err = s.confirmCapacity(&c) // a start takes no If-Match that would show an old GET up
	}
	if err != nil {
		return err
	}
	room := s.max - (c.most - c.parked)
	if delta = min(delta, room); delta <= 0 {
		return cloudprovider.ErrMaxSize
	}
	// A start whose call fails may have landed, so each try takes room. None rests on an old count.
	until := s.Engine.Now() + increaseCountLimit
	mayTry := func(id int32) bool {
		if !c.maybeParked[id] || room == 0 || s.Engine.Now() >= until {
			return false
		}
		room--
		return true
	}
	if delta = s.startParked(delta, mayTry, cause); delta == 0 {
		return nil
	}
	return s.countAndIncrease(max(c.most+delta, s.min), cause)
}
