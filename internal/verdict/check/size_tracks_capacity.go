package check

import (
	"fmt"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// sizeTracksCapacity breaks when curSize stays wrong although Azure could be read.
type sizeTracksCapacity struct{}

func offTrack(s history.PoolState) bool {
	return s.CurSize < staying(s) || s.CurSize > max(s.Capacity, s.VMs)
}

// sizePatience is how long a size may be wrong by default.
func sizePatience(p *history.Pool) time.Duration { return max(5*time.Minute, 3*p.SizeLife) }

func (sizeTracksCapacity) find(j *judge) {
	for pool := range j.h.Pools {
		within := j.within(sizePatience(&j.h.Pools[pool]))
		var watch *stopwatch
		for stretch := range stretches(j.h, pool, offTrack) {
			if stretch.length() <= within {
				continue
			}
			if watch == nil {
				watch = newStopwatch(outside(append(j.spansOf(pool, history.Blind, history.Down), sizeless(j.h, pool)...)))
			}
			if at, ok := watch.passes(stretch, within); ok {
				j.report(Violation{Pool: pool, At: at, Since: stretch.from, Within: within})
			}
		}
	}
}

// sizeless returns the time in which the provider held no size for the pool.
func sizeless(h *history.History, pool int) []interval {
	var none []interval
	until := sim.Never
	for _, c := range sizesBack(h, h.Size(pool)) {
		if c.To == noSize && c.Reason != history.SizeAfterDelete {
			none = append(none, seconds(c.At, until))
		}
		until = c.At
	}
	return append(none, seconds(0, until))
}

func (sizeTracksCapacity) words(h *history.History, v Violation) (message, label string) {
	s := stateAt(h, v.Pool, v.At)
	way, had := "low", staying(s)
	if s.CurSize > had {
		way, had = "high", max(s.Capacity, s.VMs)
	}
	return fmt.Sprintf("the believed size had been too %s for %s: %d, while Azure had %d", way, prose.Clock(v.Within), s.CurSize, had),
		fmt.Sprintf("believed %d, had %d", s.CurSize, had)
}

func (r sizeTracksCapacity) gather(c *chain, v Violation) { c.addDrift(r.drift(c.h, v)) }

func (r sizeTracksCapacity) cause(h *history.History, v Violation) string {
	return r.drift(h, v).cause()
}

func (sizeTracksCapacity) drift(h *history.History, v Violation) drift {
	way := tooLow
	if s := stateAt(h, v.Pool, v.At); s.CurSize > staying(s) {
		way = tooHigh
	}
	return driftOf(h, v.Pool, sizeAt(h, v.Pool, tick.End(v.At)), tick.End(v.At), way)
}
