package plug

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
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
	// writes are those of the provider since its size last changed.
	writes []history.Ref
	// listed and got are the true capacities at its last two reads of each kind.
	listed, got []int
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
			s.pools[c.Pool].writes = append(s.pools[c.Pool].writes, ref)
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
			p.size, p.writes = size, nil
		}
	}
}

// callEnded says that the provider has had its chance to act on its writes.
func (s *sizeLog) callEnded() {
	for i := range s.pools {
		s.pools[i].writes = nil
	}
}

func (s *sizeLog) explain(pool, size int) (history.SizeReason, history.Ref) {
	h, p := s.history, &s.pools[pool]
	if n := len(p.writes); n > 0 {
		switch c := h.Call(p.writes[n-1]); {
		case c.API == history.DeleteInstances && s.subtracted(pool, size):
			return history.SizeAfterDelete, p.writes[n-1]
		case c.API == history.SetCapacity && size == c.Capacity:
			return history.SizeAfterIncrease, p.writes[n-1]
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

// subtracted tells a size from which the latest deletes were taken off from one that was read after
// them. Only the first is the code's own doing, so where both would explain it, a delete that the code
// took for failed, or has long had its reply to, counts as not subtracted.
func (s *sizeLog) subtracted(pool, size int) bool {
	h, p := s.history, &s.pools[pool]
	left, sure := p.size, true
	for _, write := range slices.Backward(p.writes) {
		c := h.Call(write)
		if c.API != history.DeleteInstances {
			break
		}
		sure = sure && c.Outcome != history.LostReply && (s.answered == nil || !s.answered(c))
		if left -= len(c.IDs); left == size {
			return sure || !s.mayBeRead(pool, size)
		}
	}
	// It may have been read anew and subtracted from, unseen in between.
	return sure && size < p.size && !s.mayBeRead(pool, size)
}

// noteRead keeps the capacities that a reply gives the code.
func (s *sizeLog) noteRead(api history.API, pool int, reply azureapi.Reply) {
	for i := range s.pools {
		p, capacity := &s.pools[i], int(s.history.Sample(i).Capacity)
		switch {
		case reply.Err != nil:
		case api == history.ListScaleSets:
			p.listed = append(p.listed[max(0, len(p.listed)-1):], capacity)
		case api == history.GetScaleSet && i == pool:
			p.got = append(p.got[max(0, len(p.got)-1):], capacity)
		}
	}
}

// mayBeRead reports whether a reply that can still be in use gave that size, or an untrue one.
func (s *sizeLog) mayBeRead(pool, size int) bool {
	p := &s.pools[pool]
	return slices.Contains(p.listed, size) || slices.Contains(p.got, size) || s.recentMisread(pool).Table != history.None
}

// recentMisread returns the latest read of the pool's capacity that lied, if a cached
// list could still hold it.
func (s *sizeLog) recentMisread(pool int) history.Ref {
	h := s.history
	h.Sample(pool) // which makes the last one the present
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
