package plug

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A sizeLog records the provider's curSize. Our model says why it changes its
// size; for someone else's code the reason is inferred from the writes and reads
// that came before.
type sizeLog struct {
	history *history.History
	pools   []poolLog
	calls   int // how many of the history's calls have been seen
	// answered, if not nil, reports whether the code has long had the reply to a call.
	answered func(*history.Call) bool
}

type poolLog struct {
	size int
	// issued is how many instance ids Azure has given out.
	issued int
	// write is the provider's latest write, until a change of size has been put down to it.
	write history.Ref
	// refused is its latest PUT that Azure refused.
	refused history.Ref
}

func newSizeLog(h *history.History, pools []scenarios.Pool) *sizeLog {
	log := &sizeLog{history: h, pools: make([]poolLog, len(pools))}
	for i, p := range pools {
		log.pools[i] = poolLog{size: -1, issued: p.VMs + p.FailedVMs}
	}
	log.readCalls()
	log.callEnded() // those were of earlier processes
	return log
}

// describeSizeLives tells the history how long the config lets a provider keep a size.
func describeSizeLives(h *history.History, s *scenarios.Scenario, config *release.Config) {
	for i, pool := range s.Pools {
		if h.Pools[i].SizeLife = config.ListLife; pool.Spot {
			h.Pools[i].SizeLife = cmp.Or(config.SpotSizeLife, config.ListLife)
		}
	}
}

func (s *sizeLog) readCalls() {
	for ; s.calls < len(s.history.Calls); s.calls++ {
		c, ref := &s.history.Calls[s.calls], history.Ref{Table: history.Calls, Index: int32(s.calls)}
		s.pools[c.Pool].issued += c.Creates
		switch {
		case c.By != history.Autoscaler:
		case c.Outcome != history.Rejected:
			s.pools[c.Pool].write = ref
		case c.API == history.SetCapacity:
			s.pools[c.Pool].refused = ref
		}
	}
}

// note records the sizes that have changed.
func (s *sizeLog) note(curSize func(pool int) int) {
	s.readCalls()
	for pool := range s.pools {
		p := &s.pools[pool]
		if size := curSize(pool); size != p.size {
			reason, cause := s.explain(pool, size)
			s.history.SetSize(pool, size, reason, cause)
			p.size, p.write = size, history.Ref{}
		}
	}
}

// callEnded says that the provider has had its chance to act on its writes.
func (s *sizeLog) callEnded() {
	for i := range s.pools {
		s.pools[i].write = history.Ref{}
	}
}

func (s *sizeLog) explain(pool, size int) (history.SizeReason, history.Ref) {
	h, p := s.history, &s.pools[pool]
	if p.write.Table == history.Calls {
		c := &h.Calls[p.write.Index]
		// A delete need not be subtracted, and then a later read finds its VMs gone.
		subtracted := size < p.size
		if s.answered != nil && s.answered(c) {
			subtracted = size == p.size-len(c.IDs) && size != int(h.Sample(pool).Capacity)
		}
		switch {
		case c.API == history.DeleteInstances && subtracted:
			return history.SizeAfterDelete, p.write
		case c.API == history.SetCapacity && size == c.Capacity:
			return history.SizeAfterIncrease, p.write
		}
	}
	if size == int(h.Sample(pool).Capacity) {
		return history.SizeRead, history.Ref{}
	}
	if p.refused.Table == history.Calls && h.Calls[p.refused.Index].Capacity == size {
		return history.SizeUnsent, h.Calls[p.refused.Index].Cause
	}
	return history.SizeRead, s.recentMisread(pool)
}

// recentMisread returns the latest read of the pool's capacity that lied, if a cached
// list could still hold it.
func (s *sizeLog) recentMisread(pool int) history.Ref {
	h := s.history
	samples := h.Pools[pool].Samples
	since := samples[len(samples)-1].At - 2*h.Pools[pool].SizeLife
	for i, r := range slices.Backward(h.BadReads) {
		if r.At < since {
			break
		}
		coversPool := r.Pool == pool || r.Pool == history.NoPool
		if r.Lied && r.API != history.ListVMs && coversPool {
			return history.Ref{Table: history.BadReads, Index: int32(i)}
		}
	}
	return history.Ref{}
}
