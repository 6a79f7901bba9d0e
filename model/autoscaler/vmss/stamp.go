package vmss

import (
	"math"
	"time"
)

// A stamp is the instant from which a cache's time to live is counted.
type stamp time.Duration

// never is stale for every time to live.
const never stamp = math.MinInt64

func (p *provider) now() stamp { return stamp(p.Engine.Now()) }

func (p *provider) fresh(at stamp, life time.Duration) bool {
	return at != never && time.Duration(p.now()-at) < life
}

// CachedUntil implements [cloudprovider.Cached].
func (p *provider) CachedUntil(nodes bool) time.Duration {
	left := p.lifeLeft(p.listedAt, p.config.ListLife)
	for i := range p.sets {
		s := &p.sets[i]
		if !s.sizeIsCached() || s.curSize == unknownSize {
			return p.Engine.Now()
		}
		left = min(left, p.lifeLeft(s.sizeAt, s.sizeLife))
		if s.deallocates || nodes {
			if s.vmsMu.Held() || nodes && len(s.vms) != s.curSize {
				return p.Engine.Now()
			}
			left = min(left, p.lifeLeft(s.vmsAt, p.config.VMListLife))
		}
	}
	return p.Engine.Now() + left
}

func (p *provider) lifeLeft(at stamp, life time.Duration) time.Duration {
	if !p.fresh(at, life) {
		return 0
	}
	return life - time.Duration(p.now()-at)
}

// expireList makes the next Refresh reload (invalidateCache).
func (p *provider) expireList() { p.listedAt = never }

// expireVMs follows invalidateInstanceCache.
func (s *scaleSet) expireVMs() {
	s.vmsMu.Lock(s.Engine)
	s.vmsAt = never
	s.vmsMu.Unlock(s.Engine)
}

// expireSize follows invalidateLastSizeRefreshWithLock.
func (s *scaleSet) expireSize() {
	s.sizeMu.Lock(s.Engine)
	s.expireSizeLocked()
	s.sizeMu.Unlock(s.Engine)
}

// expireSizeLocked dates the size back by the life of the list, not by its own. A
// Spot size that lives longer is therefore fresh afterwards, even if it was stale.
func (s *scaleSet) expireSizeLocked() { s.sizeAt = s.now() - stamp(s.config.ListLife) }
