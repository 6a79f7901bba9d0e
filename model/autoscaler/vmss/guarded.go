package vmss

// This file has the rules by which the guarded patch checks its writes. No release has them.

import (
	"errors"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

const (
	// increaseTries is how often a scale-up starts before a 412 fails it.
	increaseTries = 3
	// The time that a count may take. A delete has no If-Match to make up for its age.
	increaseCountLimit = time.Minute
	deleteCountLimit   = 10 * time.Second
	// listLag is for how long the list of VMs may lack those of a PUT.
	listLag = 2 * time.Minute
)

var errSlowCount = errors.New("the count of VMs took too long")

// guard is what guarded remembers of a scale set.
type guard struct {
	deleteMu sim.Mutex
	lastPut  recentPut
	// The maps are nil unless a rule needs them. subtracted has the VMs that were taken off the size.
	doomed, subtracted map[int32]bool
	sentPower          map[int32]lastPower
	// Until trustsListFrom, a list may lack VMs that the last process asked for.
	trustsListFrom stamp
	sizeReadAt     stamp // which no subtraction moves
	vmsListedAt    stamp // which no throttled list moves
	surplus        surplus
	// omitsGoing says that the capacity has been seen to leave out VMs that are going.
	omitsGoing bool
}

// A count is what a fresh read of a set and of its VMs says. Either can be wrong,
// and a delete that is under way can end both ways, so it has two bounds.
type count struct {
	// least is how many VMs stay if every delete succeeds, and most if every one fails.
	least, most int
	vms         []azureapi.VM
	// going has the listed VMs that least leaves out.
	going map[int32]bool
	// creating has those of the others that may vanish, if their PUT fails.
	creating map[int32]bool
	set      azureapi.ScaleSet
	// Of the other VMs, parked surely are, and maybeParked may be. Both least and most include them.
	parked      int
	maybeParked map[int32]bool
}

// A recentPut is the most VMs that the provider's last PUT can have left, and until when a list may lack them.
type recentPut struct {
	most  int
	until time.Duration
}

// A reading is the replies to the two reads of a count.
type reading struct {
	set  azureapi.ScaleSet
	vms  []azureapi.VM
	err  error
	done sim.Signal
}

// read asks for the set before its VMs, so that the ETag vouches for both. The
// process of its own stands for a context with a time-out.
func (s *scaleSet) read(limit time.Duration) (*reading, error) {
	r := new(reading)
	reader := s.Engine.NewGroup()
	defer reader.Kill()
	reader.Go(tick.Watcher, func() {
		if r.set, r.err = s.client.GetScaleSet(s.pool); r.err == nil {
			r.vms, r.err = s.client.ListVMs(s.pool)
		}
		r.done.Raise(s.Engine)
	})
	if !r.done.Wait(s.Engine, s.Engine.Now()+limit) {
		return nil, errSlowCount
	}
	return r, r.err
}

func (s *scaleSet) count(limit time.Duration) (count, error) {
	r, err := s.read(limit)
	if err != nil {
		return count{}, err
	}
	set, vms := r.set, r.vms
	c := count{set: set, vms: vms, going: map[int32]bool{}, creating: map[int32]bool{}}
	if s.deallocates {
		c.maybeParked = map[int32]bool{}
	}
	for _, vm := range vms {
		switch {
		case vm.Provisioning == azureapi.Deleting || s.doomed[vm.ID]:
			c.going[vm.ID] = true
		case vm.Provisioning == azureapi.Creating:
			c.creating[vm.ID] = true
		case s.deallocates:
			s.addParked(&c, vm)
		}
	}
	// Nothing says whether the capacity still includes the VMs that are going.
	c.least, c.most = min(set.Capacity, len(vms))-len(c.going), len(vms)
	s.omitsGoing = s.omitsGoing || set.Capacity < len(vms) && len(c.going) > 0
	s.cover(&c, set.Capacity)
	if s.Engine.Now() < s.lastPut.until { // whatever state the set is in
		c.most = max(c.most, min(s.lastPut.most, set.Capacity+len(c.going)))
	}
	if s.History.Tracing {
		s.History.Notef(s.pool, "a fresh count finds a capacity of %d and %d VMs, of which %d may be going",
			set.Capacity, len(vms), len(c.going))
	}
	return c, nil
}

// cover raises most to what a capacity that was read may stand for.
func (s *scaleSet) cover(c *count, capacity int) {
	if c.set.Provisioning == azureapi.Updating || capacity != len(c.vms) || s.omitsGoing {
		// The list may lack new VMs, and the capacity those that are going.
		c.most = max(c.most, capacity+len(c.going))
	}
}

// confirmCapacity asks the list of scale sets too. During a PUT and for a while after it,
// the list of VMs may lack the new ones, which would leave the GET as the only witness.
func (s *scaleSet) confirmCapacity(c *count) error {
	sets, err := s.client.ListScaleSets()
	if err == nil {
		s.cover(c, sets[s.pool].Capacity)
	}
	return err
}

// mayHideVMs reports whether the set may have just grown, while it has VMs outside its capacity that
// this process did not doom. No count can then tell how many there are.
func (s *scaleSet) mayHideVMs(c count) bool {
	inherited := s.now() < s.trustsListFrom && s.lastPut.until == 0 && c.set.Provisioning != azureapi.Succeeded
	return inherited || s.Engine.Now() < s.surplus.until && c.set.Capacity > s.surplus.capacity
}

// countAndIncrease takes the set to at least the target.
func (s *scaleSet) countAndIncrease(target int, cause history.Ref) error {
	for try := 1; ; try++ {
		c, err := s.count(increaseCountLimit)
		if err == nil && c.least < target && s.mayHideVMs(c) {
			s.note("the list may lack new VMs that no figure shows, so the scale-up waits for it")
			s.Engine.Sleep(listLag)
			c, err = s.count(increaseCountLimit)
		}
		busy := c.set.Provisioning == azureapi.Updating || c.set.Provisioning == azureapi.Failed
		if err == nil && (busy || s.Engine.Now() < s.lastPut.until) {
			err = s.confirmCapacity(&c)
		}
		if err != nil {
			return err
		}
		s.store(c.set)
		read := s.keepEntry()
		s.sizeMu.Lock(s.Engine)
		switch {
		case c.least >= target:
			s.History.Reach(branchLargeEnough)
			s.expireVMs()
			s.setCurSize(read.capacity)
		case max(target, c.most) > s.max: // parked VMs too, as only a list that may be old says that they are
			err = cloudprovider.ErrMaxSize
		default:
			// The size may have been renewed during the count, and a scale-up does not take it below the min.
			inc := &increase{target: max(target, c.most, min(s.curSize, s.min)), cause: cause, entry: read}
			if err = s.setCapacity(inc); !staleETag(err) {
				s.lastPut = recentPut{inc.target + len(c.going), s.Engine.Now() + listLag}
			}
		}
		s.sizeMu.Unlock(s.Engine)
		if !staleETag(err) || try == increaseTries {
			return err
		}
		s.History.Reach(branchStaleETag)
	}
}

// countAndDelete sends as much of the deletion as leaves the minimum.
func (s *scaleSet) countAndDelete(d *cloudprovider.Deletion) (op azureapi.Operation, err error) {
	s.deleteMu.Lock(s.Engine)
	if d.IDs, err = s.spareVMs(d.IDs); err == nil {
		op, err = s.sendDelete(*d, s.Engine.Now()+azureapi.CallTimeout)
	}
	s.deleteMu.Unlock(s.Engine)
	return op, err
}

// spareVMs returns those of the VMs that the set can do without.
func (s *scaleSet) spareVMs(ids []int32) ([]int32, error) {
	c, err := s.count(deleteCountLimit)
	if err != nil {
		return nil, err
	}
	if s.does.SizeCoversVMs {
		s.restoreSurvivors(c.vms, ids)
	}
	if s.min == 0 {
		return ids, nil
	}
	room, spare := c.least-len(c.maybeParked)-s.min, make([]int32, 0, len(ids))
	for _, id := range ids {
		switch {
		case (c.going[id] || c.maybeParked[id]) && room >= 0:
			spare = append(spare, id)
		case room > 0 && c.creating[id]:
			delete(c.creating, id)
			spare, room = append(spare, id), room-1
		case room > len(c.creating):
			spare, room = append(spare, id), room-1
		}
	}
	if len(spare) < len(ids) {
		s.noteTrimmed(len(ids), len(spare))
	}
	if len(spare) == 0 {
		return nil, cloudprovider.ErrMinSize
	}
	return spare, nil
}

// doom remembers VMs whose delete was sent or seen. None is ever struck off: a
// failed call may have landed, an operation may go on after its wait has failed, and an old list
// may show a VM that is gone.
func (s *scaleSet) doom(ids ...int32) {
	if s.doomed != nil {
		for _, id := range ids {
			s.doomed[id] = true
		}
	}
}

// keepsTaint reports whether the deletion has a doomed VM whose node could take pods.
func (s *scaleSet) keepsTaint(d cloudprovider.Deletion) bool {
	keeps := !d.Unregistered && slices.ContainsFunc(d.IDs, func(id int32) bool {
		vm := s.vm(id)
		return (s.doomed[id] || s.sentPower[id] == sentDeallocate) && (vm == nil || !vm.Failed)
	})
	if keeps {
		s.note("the delete has failed, but may go on in Azure; it is reported as begun, so that the taint stays")
	}
	return keeps
}

// disownDeleting holds until the next reload, which comes after the main loop's
// one pass over leftover taints.
func (s *scaleSet) disownDeleting() {
	s.own(slices.DeleteFunc(slices.Clone(s.owned), func(in cloudprovider.Instance) bool {
		i := s.indexOf(in.ID)
		return s.vms[i].State == cloudprovider.Deleting || s.source[i].Power == azureapi.Deallocating
	}))
}
