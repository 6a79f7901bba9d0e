package vmss

import (
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

var (
	branchStaleETag      = history.NewBranch("vmss: a scale-up meets a stale ETag")
	branchLargeEnough    = history.NewBranch("vmss: after a stale ETag the set is large enough")
	branchIncreaseFailed = history.NewBranch("vmss: an accepted scale-up fails")
)

// An increase is one scale-up on its way.
type increase struct {
	target int
	cause  history.Ref
	// entry is the one whose ETag the PUT carries.
	entry *entry
	// accepted says that Azure began op. With no error and no operation, the set
	// turned out to be large enough.
	accepted bool
	op       azureapi.Operation
}

// IncreaseSize sends the believed size plus delta as an absolute capacity. No
// lock is held between the read of that size and the PUT.
func (s *scaleSet) IncreaseSize(delta int, cause history.Ref) error {
	if delta <= 0 {
		return cloudprovider.ErrBadDelta
	}
	size, err := s.TargetSize()
	switch {
	case err != nil:
		return err
	case size == unknownSize:
		return cloudprovider.ErrSizeUnknown
	case delta > s.max-size:
		return cloudprovider.ErrMaxSize
	case !s.isListed():
		return cloudprovider.ErrNoScaleSet
	}
	switch {
	case s.does.ScaleUpCountsFirst && s.deallocates:
		return s.countAndResume(delta, cause)
	case s.does.ScaleUpCountsFirst:
		return s.countAndIncrease(size+delta, cause)
	}
	inc := &increase{target: size + delta, cause: cause, entry: s.keepEntry()}
	// What starts leave over goes in a PUT whose target lacks the VMs that stay parked.
	if s.deallocates && s.startParked(delta, func(int32) bool { return true }, cause) == 0 {
		return nil
	}
	s.sizeMu.Lock(s.Engine)
	err = s.setCapacity(inc)
	s.sizeMu.Unlock(s.Engine)
	return err
}

// setCapacity follows createOrUpdateInstances. The cached list has the new
// capacity before Azure is asked. The caller holds sizeMu.
//
// From 1.33.5, 1.34.4 and 1.35.1, upstream unlocks after the PUT and at once locks
// again to store the size. A Go mutex all but always goes back to the goroutine
// that is running, so that gap is left out.
func (s *scaleSet) setCapacity(inc *increase) error {
	first, before := inc.entry, inc.entry.capacity
	first.capacity = sourcedSize{inc.target, history.SizeUnsent, inc.cause}
	if err := s.putOrRetry(inc); err != nil {
		if s.does.RefusedIncreaseIsTakenBack {
			first.capacity = before
		}
		return err
	}
	if inc.accepted {
		inc.entry.capacity = sourcedSize{inc.target, history.SizeAfterIncrease, inc.op.Call}
		s.Processes.Go(tick.Watcher, func() { s.watchIncrease(inc) })
	}
	s.setCurSize(inc.entry.capacity)
	return nil
}

// putOrRetry follows initCreateOrUpdate.
func (s *scaleSet) putOrRetry(inc *increase) error {
	err := s.put(inc)
	retriesStaleETag := s.config.ETag && !s.does.ScaleUpCountsFirst
	if err == nil || !retriesStaleETag || !staleETag(err) {
		return err
	}
	s.History.Reach(branchStaleETag)
	if err = s.putWithFreshETag(inc); err != nil {
		s.expireVMs()
		s.expireSizeLocked()
		s.expireList()
	}
	return err
}

func (s *scaleSet) put(inc *increase) (err error) {
	var ifMatch azureapi.ETag
	if s.config.ETag || s.does.ScaleUpIsConditional {
		ifMatch = inc.entry.etag
	}
	inc.op, err = s.client.SetCapacity(s.pool, inc.target, ifMatch, inc.cause)
	inc.accepted = err == nil
	return err
}

// putWithFreshETag keeps the target that was computed from the old size
// (retryCreateOrUpdateWithFreshETag).
func (s *scaleSet) putWithFreshETag(inc *increase) error {
	set, err := s.client.GetScaleSet(s.pool)
	if err != nil {
		return err
	}
	s.store(set)
	inc.entry = s.keepEntry()
	if s.History.Tracing {
		s.History.Notef(s.pool, "the PUT of %d had a stale ETag; read again, the set has a capacity of %d",
			inc.target, set.Capacity)
	}
	if set.Capacity >= inc.target {
		s.History.Reach(branchLargeEnough)
		return nil
	}
	return s.put(inc)
}

// watchIncrease follows waitForCreateOrUpdateInstances.
func (s *scaleSet) watchIncrease(inc *increase) {
	etag, err := s.client.Wait(inc.op, s.deadline())
	if err == nil || s.does.FailedIncreaseExpiresVMs {
		s.expireVMs()
	}
	switch {
	case err != nil:
		s.History.Reach(branchIncreaseFailed)
		if s.History.Tracing {
			s.History.Notef(s.pool, "the provider learns that the scale-up to %d failed (%s)",
				inc.target, failureOf(err).Code)
		}
	case !s.config.ETag:
		return
	case etag != 0:
		inc.entry.etag = etag
		return
	}
	s.expireSize()
	s.expireList()
}
