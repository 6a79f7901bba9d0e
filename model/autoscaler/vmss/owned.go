package vmss

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
)

// An instanceIndex is the VMs of a set in order of id. Their state is Deleting where
// HasInstance is to take them for gone, and otherwise Unset.
type instanceIndex []cloudprovider.Instance

// ownership is a set's part of upstream's instanceToNodeGroup and instanceStates.
type ownership struct {
	// owned is what the last complete reload found.
	owned instanceIndex
	// private says that owned is a copy, which may be written to.
	private bool
	// current is the index of the cached VMs, or nil if they have changed since
	// it was made. It spares an idle reload a pass over them.
	current instanceIndex
	// lastFound is where in owned the last search ended.
	lastFound int
}

// instanceIndexOf returns the index of what Nodes has just answered.
func (s *scaleSet) instanceIndexOf(vms []cloudprovider.Instance) instanceIndex {
	if len(vms) == 0 {
		return nil
	}
	if s.current == nil {
		s.current = make([]cloudprovider.Instance, len(vms))
		for i, vm := range vms {
			s.current[i].ID = vm.ID
			if vm.State == cloudprovider.Deleting && s.does.HasInstanceSeesDeleting {
				s.current[i].State = cloudprovider.Deleting
			}
		}
		if !s.vmsAscend {
			slices.SortFunc(s.current, byID)
		}
	}
	return s.current
}

// own ends a reload. It overwrites the flag of a delete that was accepted after
// the index was made.
func (s *scaleSet) own(r instanceIndex) {
	if len(r) > 0 && len(s.owned) > 0 && &r[0] == &s.owned[0] {
		return
	}
	s.noteChanges(s.owned, r)
	s.owned, s.private = r, false
}

// noteChanges raises the revision of each VM on which two indexes differ.
func (s *scaleSet) noteChanges(a, b instanceIndex) {
	for len(a) > 0 || len(b) > 0 {
		same, most := 0, min(len(a), len(b))
		for same < most && a[same] == b[same] {
			same++
		}
		switch a, b = a[same:], b[same:]; {
		case len(a) > 0 && (len(b) == 0 || a[0].ID < b[0].ID):
			s.revisions.Change(a[0].ID)
			a = a[1:]
		case len(b) > 0:
			s.revisions.Change(b[0].ID)
			b = b[1:]
		}
	}
}

// flagDeleting follows setInstanceStateByProviderID.
func (s *scaleSet) flagDeleting(id int32) {
	s.awaitList()
	if s.HasInstance(id) != cloudprovider.Present {
		return
	}
	if !s.private {
		s.owned, s.private = slices.Clone(s.owned), true
	}
	s.lookUp(id).State = cloudprovider.Deleting
	s.revisions.Change(id)
}

// Owns follows FindForInstance.
func (s *scaleSet) Owns(id int32) bool { return s.lookUp(id) != nil }

// lookUp finds a VM in the index. Most ids have no gaps between them, so it first
// counts on from where the last search ended.
func (s *scaleSet) lookUp(id int32) *cloudprovider.Instance {
	owned, i := s.owned, s.lastFound
	if i < len(owned) {
		i += int(id - owned[i].ID)
	}
	if 0 <= i && i < len(owned) && owned[i].ID == id {
		s.lastFound = i
		return &owned[i]
	}
	if len(owned) == 0 || id > owned[len(owned)-1].ID {
		return nil
	}
	var found bool
	if s.lastFound, found = slices.BinarySearchFunc(s.owned, cloudprovider.Instance{ID: id}, byID); found {
		return &s.owned[s.lastFound]
	}
	return nil
}

func (s *scaleSet) HasInstance(id int32) cloudprovider.Presence {
	if !s.does.HasInstanceLooksUp {
		return cloudprovider.MaybePresent
	}
	switch in := s.lookUp(id); {
	case in == nil:
		return cloudprovider.MaybeGone
	case in.State == cloudprovider.Deleting:
		return cloudprovider.Gone
	default:
		return cloudprovider.Present
	}
}

func (s *scaleSet) Revision() uint64           { return s.revisions.Latest() }
func (s *scaleSet) RevisionOf(id int32) uint64 { return s.revisions.Of(id) }
