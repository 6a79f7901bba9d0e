package vmss

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

var (
	branchSkipped      = history.NewBranch("vmss: a VM is skipped as already deleting")
	branchUnforced     = history.NewBranch("vmss: a forced delete is repeated unforced")
	branchFloor        = history.NewBranch("vmss: a delete is larger than the size")
	branchResent       = history.NewBranch("vmss: a pre-empted delete is sent again")
	branchDeleteFailed = history.NewBranch("vmss: an accepted delete fails")
	branchLateReload   = history.NewBranch("vmss: the end of a delete reloads")
)

// DeleteNodes is also ForceDeleteNodes.
func (s *scaleSet) DeleteNodes(d cloudprovider.Deletion) error {
	if d.Force && !s.does.CanForceDeleteNodes {
		return cloudprovider.ErrNotImplemented
	}
	err := s.deleteNodes(d)
	if err != nil && s.does.DoomedNodesStayTainted && s.keepsTaint(d) {
		return nil
	}
	return err
}

// deleteNodes checks the minimum once, whatever the number of VMs, and under no
// lock. A forced deletion does not look at the size.
func (s *scaleSet) deleteNodes(d cloudprovider.Deletion) error {
	room := len(d.IDs)
	if !d.Force {
		size, err := s.TargetSize()
		if err != nil {
			return err
		}
		if size <= s.min {
			return cloudprovider.ErrMinSize
		}
		if s.does.DecrementOnSuccess {
			room = size - s.min
		}
	}
	s.awaitList()
	for _, id := range d.IDs {
		if !s.Owns(id) {
			return cloudprovider.ErrUnknownInstance
		}
	}
	if s.parks(d) {
		return s.deallocateInstances(d)
	}
	if d.IDs = s.notDeleting(d.IDs); len(d.IDs) == 0 {
		return nil
	}
	if len(d.IDs) > room {
		s.noteTrimmed(len(d.IDs), room)
		d.IDs = d.IDs[:room]
	}
	return s.deleteInstances(d)
}

func (s *scaleSet) noteTrimmed(from, to int) {
	if s.History.Tracing {
		s.History.Notef(s.pool, "a delete of %d VMs is trimmed to %d, to stay at the minimum", from, to)
	}
}

// notDeleting returns the ids that the VM list does not show as Deleting.
func (s *scaleSet) notDeleting(ids []int32) []int32 {
	left := make([]int32, 0, len(ids))
	for _, id := range ids {
		if !s.hasState(id, cloudprovider.Deleting) {
			left = append(left, id)
			continue
		}
		s.History.Reach(branchSkipped)
		if s.History.Tracing {
			s.History.Notef(s.pool, "VM %d is not deleted again: the provider has it as Deleting", id)
		}
	}
	return left
}

// deleteInstances follows DeleteInstances. Unless cache updates are strict, it
// counts the VMs as gone as soon as Azure accepts the call.
func (s *scaleSet) deleteInstances(d cloudprovider.Deletion) error {
	op, err := s.beginDelete(&d)
	if err != nil {
		return err
	}
	if !s.does.DecrementOnSuccess {
		s.subtract(d, op)
	}
	if !s.config.Strict {
		for _, id := range d.IDs {
			s.mark(id, cloudprovider.Deleting)
			if s.does.HasInstanceSeesDeleting {
				s.flagDeleting(id)
			}
		}
	}
	sent := d
	s.Processes.Go(tick.Watcher, func() { s.watchDelete(sent, op) })
	return nil
}

// beginDelete may take VMs off the deletion.
func (s *scaleSet) beginDelete(d *cloudprovider.Deletion) (azureapi.Operation, error) {
	if s.does.DeleteCountsFirst && !d.Force {
		return s.countAndDelete(d)
	}
	// The time limit includes the wait for the lock, so a delete behind slow ones can fail unsent.
	deadline := s.Engine.Now() + azureapi.CallTimeout
	s.vmsMu.Lock(s.Engine)
	if s.does.DeleteLooksUpSKU {
		s.awaitList()
	}
	op, err := s.sendDelete(*d, deadline)
	s.vmsMu.Unlock(s.Engine)
	return op, err
}

// sendDelete follows deleteInstances.
func (s *scaleSet) sendDelete(d cloudprovider.Deletion, deadline time.Duration) (azureapi.Operation, error) {
	r := azureapi.Removal{Pool: s.pool, IDs: d.IDs, Deadline: deadline, Cause: d.Cause}
	if s.parks(d) {
		s.noteDeallocate(d.IDs)
		return s.client.Deallocate(r)
	}
	s.doom(d.IDs...)
	force := s.config.ForceDelete
	op, err := s.client.DeleteInstances(r, force)
	if err != nil && force && s.forceNotAllowed(failureOf(err)) {
		s.History.Reach(branchUnforced)
		s.note("Azure does not allow a forced delete, so it is sent again unforced")
		op, err = s.client.DeleteInstances(r, false)
	}
	return op, err
}

// subtract takes a delete off the size, as that stands by now. This restarts the size's
// time to live, so deletes that come often enough keep it from ever being read again.
func (s *scaleSet) subtract(d cloudprovider.Deletion, op azureapi.Operation) {
	if s.config.Strict || d.Unregistered {
		return
	}
	s.sizeMu.Lock(s.Engine)
	lower := sourcedSize{s.curSize - len(d.IDs), history.SizeAfterDelete, op.Call}
	if s.does.SubtractionIsBounded {
		lower.size = s.boundedSize(d.IDs)
	}
	staysExpired := s.does.ReloadRenewsSize && s.sizeAt == never
	if s.does.SizeHasFloor && lower.size < 0 {
		s.History.Reach(branchFloor)
		s.note("the delete names more VMs than the size in memory, which is expired instead of lowered")
		s.sizeAt = never
	} else {
		s.setCurSize(lower)
	}
	if staysExpired {
		s.sizeAt = never
	}
	s.sizeMu.Unlock(s.Engine)
}

// watchDelete follows waitForDeleteInstances.
func (s *scaleSet) watchDelete(d cloudprovider.Deletion, op azureapi.Operation) {
	deadline := s.deadline()
	_, err := s.client.Wait(op, deadline)
	resent := err != nil && s.preempted(err)
	if resent {
		s.History.Reach(branchResent)
		s.note("the delete was pre-empted, and is sent once more")
		if op, err = s.beginDelete(&d); err == nil {
			if !s.does.ResendKeepsDeadline {
				deadline = s.deadline()
			}
			_, err = s.client.Wait(op, deadline)
		}
	}
	if err != nil {
		s.History.Reach(branchDeleteFailed)
		if s.History.Tracing {
			s.History.Notef(s.pool, "the provider learns that the delete of %v failed (%s)", d.IDs, failureOf(err).Code)
		}
		s.repair()
		return
	}
	if s.does.DecrementOnSuccess {
		s.subtract(d, op)
	}
	switch {
	case resent:
		s.expireVMs()
	case s.config.Strict:
		s.reloadAfterDelete()
		s.expireVMs()
	}
}

// repair is what a failed delete sets off. No release adds back what was
// subtracted: at best it has the size read again.
func (s *scaleSet) repair() {
	dropsDeletingMarks := s.does.FailedDeleteExpiresVMs && !s.config.Strict
	if dropsDeletingMarks || s.does.FailedDeleteExpiresSize || s.does.InvalidateBothCaches {
		s.expireVMs()
	}
	if s.does.InvalidateBothCaches {
		s.expireList()
	}
	if s.does.FailedDeleteExpiresSize {
		s.expireSize()
	}
	if s.does.FailedDeleteReloads {
		s.reloadAfterDelete()
	}
}

func (s *scaleSet) reloadAfterDelete() {
	s.History.Reach(branchLateReload)
	if err := s.reload(); err != nil && s.does.FailedReloadExpiresList {
		s.expireList()
	}
}
