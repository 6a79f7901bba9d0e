package azure

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A scaleSet is one pool's VMs, with their counts.
type scaleSet struct {
	kind Kind
	pool int
	spec *scenarios.Pool
	// cores is the quota that one VM takes.
	cores int64
	// asked is the capacity of the last PUT.
	asked int

	createTime, deleteTime, forceDeleteTime, startTime timer

	// vms is in id order. Those that are gone stay until they are half of it, so
	// that removing one costs no more in a large set than in a small one.
	vms    []vm
	nextID int32
	// count is the VMs listed. Of these, deleting are on their way out, and
	// uncounted are no part of the capacity.
	count, deleting, uncounted int
	// parked is those that are, and are not being deleted.
	parked int
	// unfilled is capacity that a failed PUT left without VMs.
	unfilled int
	// unsettled has the VMs whose delete began or failed since the last PUT.
	unsettled []int32
	// staying is, for each zone, the VMs that are not being deleted.
	staying [scenarios.MaxZone + 1]int

	etag       azureapi.ETag
	puts       int          // those that still run
	deletes    []*operation // those that a newer write would displace
	lastFailed bool

	published azureapi.ScaleSet
	listed    []azureapi.VM // the last list; nil if it has to be made anew
	touched   []azureapi.VM // the VMs that may have changed since, as it shows them
	charged   int           // the VMs that the subscription's limits know of
	barred    history.Ref   // the span in which those limits leave no room for one more
	past      *past         // nil unless a read can be stale
}

type vm struct {
	// VM is its state apart from a delete, to which it returns if that fails.
	azureapi.VM
	deletedBy int32 // the operation that is deleting it
	unseen    bool  // that does not show
	unlisted  bool  // lists leave it out while it is being created
	uncounted bool
	gone      bool
	// poweredBy is the operation that is starting or deallocating it, and before its state until then.
	poweredBy int32
	before    azureapi.VM
}

func (v *vm) deleting() bool { return v.deletedBy != 0 }

func (v *vm) working() bool { return v.Power == azureapi.Running && v.Provisioning != azureapi.Failed }

// shown is the VM in a list, or has ProvisioningAbsent if lists leave it out.
func (v *vm) shown() azureapi.VM {
	if notYetListed := v.unlisted && v.Provisioning == azureapi.Creating; v.gone || notYetListed {
		return azureapi.VM{ID: v.ID}
	}
	shown := v.VM
	if v.deleting() && !v.unseen {
		shown.Provisioning = azureapi.Deleting
	}
	return shown
}

func (s *scaleSet) capacity() int {
	if s.kind == AgentPools {
		return s.asked
	}
	return s.count - s.uncounted + s.unfilled
}

func (s *scaleSet) summary() azureapi.ScaleSet {
	state := azureapi.Succeeded
	if s.puts > 0 {
		state = azureapi.Updating
	} else if s.lastFailed {
		state = azureapi.Failed
	}
	return azureapi.ScaleSet{Capacity: s.capacity(), ETag: s.etag, Provisioning: state}
}

// list returns the VMs as a read shows them. Nobody writes to the result again.
func (s *scaleSet) list() []azureapi.VM {
	// A VM whose delete fails is often back as it was before anyone looks.
	changed := func(then azureapi.VM) bool {
		if v := s.find(then.ID); v != nil {
			return v.shown() != then
		}
		return then.Provisioning != azureapi.ProvisioningAbsent
	}
	if s.listed == nil || slices.ContainsFunc(s.touched, changed) {
		listed := make([]azureapi.VM, 0, s.count)
		for i := range s.vms {
			if v := s.vms[i].shown(); v.Provisioning != azureapi.ProvisioningAbsent {
				listed = append(listed, v)
			}
		}
		s.listed = listed
	}
	s.touched = s.touched[:0]
	return s.listed
}

// find returns the VM if it is listed. The pointer lasts until VMs come or go.
func (s *scaleSet) find(id int32) *vm {
	// The newest ids have no gaps between them, so counting back from the end mostly hits.
	i, found := len(s.vms)-int(s.nextID-id), true
	if i < 0 || i >= len(s.vms) || s.vms[i].ID != id {
		i, found = slices.BinarySearchFunc(s.vms, id, func(v vm, id int32) int { return cmp.Compare(v.ID, id) })
	}
	if !found || s.vms[i].gone {
		return nil
	}
	return &s.vms[i]
}

// keep returns those of the ids that name a listed VM which passes the test. It
// does not write to ids.
func (s *scaleSet) keep(ids []int32, test func(*vm) bool) []int32 {
	fails := func(id int32) bool {
		v := s.find(id)
		return v == nil || !test(v)
	}
	if !slices.ContainsFunc(ids, fails) {
		return ids
	}
	return slices.DeleteFunc(slices.Clone(ids), fails)
}

// fewTouched is up to how many changes a list checks, before it is simply made anew.
const fewTouched = 4

// touch comes before each change that a list would show.
func (s *scaleSet) touch(v *vm) {
	switch {
	case s.listed == nil || slices.ContainsFunc(s.touched, func(then azureapi.VM) bool { return then.ID == v.ID }):
	case len(s.touched) < fewTouched:
		s.touched = append(s.touched, v.shown())
	default:
		s.listed = nil
	}
	s.past.noteVM(v.shown())
}

func (s *scaleSet) add(n int, state azureapi.Provisioning, power azureapi.Power) {
	for range n {
		zone := s.emptiestZone()
		s.past.noteVM(azureapi.VM{ID: s.nextID})
		s.vms = append(s.vms, vm{VM: azureapi.VM{ID: s.nextID, Provisioning: state, Power: power, Zone: zone}})
		s.staying[zone]++
		s.parked += delta(false, s.vms[len(s.vms)-1].parked())
		s.nextID++
	}
	s.count += n
	s.listed = nil
}

func (s *scaleSet) setState(ids []int32, state azureapi.Provisioning, power azureapi.Power) {
	for _, id := range ids {
		v := s.find(id)
		s.touch(v)
		was := v.parked()
		v.Provisioning, v.Power = state, power
		s.parked += delta(was, v.parked())
	}
}

// setUnlisted hides or shows those of the VMs that are still there.
func (s *scaleSet) setUnlisted(ids []int32, unlisted bool) {
	for _, id := range ids {
		if v := s.find(id); v != nil {
			s.touch(v)
			v.unlisted = unlisted
		}
	}
}

// setDeletion marks the VM as being deleted by an operation, or by none.
func (s *scaleSet) setDeletion(v *vm, operation int32, unseen bool) {
	change := delta(v.deleting(), operation != 0)
	s.deleting += change
	s.staying[v.Zone] -= change
	if endsUnseen := v.unseen && operation == 0; !unseen && !endsUnseen {
		s.touch(v)
	}
	was := v.parked()
	v.deletedBy, v.unseen = operation, unseen
	s.parked += delta(was, v.parked())
	if n := len(s.unsettled); n == 0 || s.unsettled[n-1] != v.ID {
		s.unsettled = append(s.unsettled, v.ID)
	}
}

func (s *scaleSet) setUncounted(v *vm, uncounted bool) {
	s.uncounted += delta(v.uncounted, uncounted)
	v.uncounted = uncounted
}

// settle makes the capacity the number of VMs that are not being deleted, as each
// PUT does.
func (s *scaleSet) settle() {
	for _, id := range s.unsettled {
		if v := s.find(id); v != nil {
			s.setUncounted(v, v.deleting())
		}
	}
	s.unsettled, s.unfilled = s.unsettled[:0], 0
}

func (s *scaleSet) remove(ids []int32) {
	for _, id := range ids {
		v := s.find(id)
		s.touch(v)
		s.setUncounted(v, false)
		if v.deleting() {
			s.deleting--
		} else {
			s.staying[v.Zone]--
		}
		s.parked += delta(v.parked(), false)
		v.gone = true
	}
	s.count -= len(ids)
	if len(s.vms) > 2*s.count {
		s.vms = slices.DeleteFunc(s.vms, func(v vm) bool { return v.gone })
	}
}

// delta is how a count of things with a property changes when one of them does.
func delta(was, is bool) int {
	switch {
	case was == is:
		return 0
	case is:
		return 1
	default:
		return -1
	}
}

func idRange(from, to int32) []int32 {
	ids := make([]int32, 0, to-from)
	for id := from; id < to; id++ {
		ids = append(ids, id)
	}
	return ids
}

// ascending returns the ids in order, each once. It does not write to ids.
func ascending(ids []int32) []int32 {
	for i := 1; i < len(ids); i++ {
		if ids[i-1] >= ids[i] {
			return slices.Compact(slices.Sorted(slices.Values(ids)))
		}
	}
	return ids
}
