package vmss

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

// unknownSize is the size before the first read. Upstream cannot tell it from a
// size that deletes have brought to the same value.
const unknownSize = -1

var (
	branchPanic      = history.NewBranch("vmss: a size of -1 panics")
	branchLostGet    = history.NewBranch("vmss: a failed read of a Spot set passes for a size of -1")
	branchUnsentSize = history.NewBranch("vmss: a refused capacity becomes the size")
	branchSpotRead   = history.NewBranch("vmss: a Spot set is read on its own")
)

// TargetSize follows getScaleSetSize.
func (s *scaleSet) TargetSize() (int, error) {
	size, err := s.checkedSize()
	if !s.deallocates || err != nil || size == unknownSize {
		return size, err
	}
	return s.lessParked(size)
}

// checkedSize is readSize, and what the release makes of a size of -1.
func (s *scaleSet) checkedSize() (int, error) {
	if s.sizeIsCached() && s.curSize != unknownSize {
		return s.curSize, nil
	}
	size, err := s.readSize()
	if err != nil || size != unknownSize {
		return size, err
	}
	if s.does.MinusOnePanics {
		s.History.Reach(branchPanic)
		s.Crash(s.pool, s.History.Size(s.pool))
	}
	if s.does.MinusOneIsError {
		return size, cloudprovider.ErrSizeUnknown
	}
	return size, nil
}

// DecreaseTargetSize writes nothing to Azure, and ignores its delta.
func (s *scaleSet) DecreaseTargetSize(int, history.Ref) error {
	s.expireVMs()
	_, err := s.TargetSize()
	return err
}

// sizeIsCached reports that a read of the size would neither wait nor do anything, as in
// most iterations.
func (s *scaleSet) sizeIsCached() bool {
	unlocked, logs := !s.sizeMu.Held() && !s.listMu.Held(), s.History.Listener != nil
	return unlocked && !logs && s.listed.present && s.fresh(s.sizeAt, s.sizeLife)
}

// readSize returns curSize, renewed first if it is stale (getCurSize).
func (s *scaleSet) readSize() (size int, err error) {
	if s.sizeIsCached() {
		return s.curSize, nil
	}
	s.sizeMu.Lock(s.Engine)
	switch {
	case s.does.SizeNeedsScaleSet && !s.isListed():
		size, err = unknownSize, cloudprovider.ErrNoScaleSet
	case s.fresh(s.sizeAt, s.sizeLife):
		size = s.curSize
		s.History.Tell(history.Remark{Topic: history.SizeKept, Pool: s.pool, Size: size})
	default:
		size, err = s.renewSize()
	}
	s.sizeMu.Unlock(s.Engine)
	return size, err
}

// renewSize asks Azure only for a Spot set. Any other size comes from the cached
// list, however old that is.
func (s *scaleSet) renewSize() (int, error) {
	if !s.does.SizeNeedsScaleSet && !s.isListed() {
		return unknownSize, cloudprovider.ErrNoScaleSet
	}
	capacity := s.listed.capacity
	if s.spot {
		s.History.Reach(branchSpotRead)
		set, err := s.client.GetScaleSet(s.pool)
		if err != nil {
			if s.does.FailedGetIsLost {
				s.History.Reach(branchLostGet)
				s.note("the read of the Spot set failed; the provider drops the error and answers a size of -1")
				return unknownSize, nil
			}
			return unknownSize, err
		}
		if s.does.GetReplacesListed {
			s.store(set)
		}
		capacity = capacityOf(set)
	}
	s.History.Tell(history.Remark{Topic: history.SizeRenewed, Pool: s.pool, From: s.curSize, Size: capacity.size})
	relisted := s.does.SizeCoversVMs && s.mayHaveMoreVMs(capacity.size)
	if relisted {
		capacity = s.checkAgainstVMs(capacity)
	}
	if capacity.size != s.curSize {
		if capacity.reason == history.SizeUnsent {
			s.History.Reach(branchUnsentSize)
		}
		if s.History.Tracing && s.sizeAt != never {
			s.History.Notef(s.pool, "the size in memory, %d, has expired and is renewed as %d",
				s.curSize, capacity.size)
		}
		if !relisted {
			s.expireVMs()
		}
	}
	s.setCurSize(capacity)
	s.sizeReadAt = s.now()
	return capacity.size, nil
}

// setCurSize also restarts its time to live. The caller holds sizeMu.
func (s *scaleSet) setCurSize(f sourcedSize) {
	if f.size != s.curSize {
		s.History.SetSize(s.pool, f.size, f.reason, f.cause)
	}
	s.curSize, s.sizeAt = f.size, s.now()
}

// noteIgnoredCapacity traces what keeps a drift going: a reload that had the true
// capacity in hand and did not use it.
func (s *scaleSet) noteIgnoredCapacity() {
	if s.listed.present && s.listed.capacity.size != s.curSize && s.fresh(s.sizeAt, s.sizeLife) {
		s.History.Notef(s.pool, "Azure lists a capacity of %d, but the size in memory, %d, is %v old and still counts as fresh",
			s.listed.capacity.size, s.curSize, time.Duration(s.now()-s.sizeAt).Round(time.Second))
	}
}

// note adds a fixed line to the trace.
func (s *scaleSet) note(text string) {
	if s.History.Tracing {
		s.History.Notef(s.pool, "%s", text)
	}
}
