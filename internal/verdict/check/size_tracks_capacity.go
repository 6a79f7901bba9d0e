package check

import (
	"fmt"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// sizeTracksCapacity breaks when curSize stays wrong although Azure could be read.
type sizeTracksCapacity struct{}

// sizePatience is how long a size may be wrong by default.
func sizePatience(p *history.Pool) time.Duration { return max(5*time.Minute, 3*p.SizeLife) }

func (sizeTracksCapacity) find(j *judge) {
	for pool := range j.h.Pools {
		within := j.within(sizePatience(&j.h.Pools[pool]))
		var watch *period.Stopwatch
		for stretch := range period.While(j.h, pool, history.PoolState.SizeIsWrong) {
			if stretch.Length() <= within {
				continue
			}
			if watch == nil {
				watch = period.NewStopwatch(period.Outside(append(j.spansOf(pool, history.Blind, history.Down), sizeless(j.h, pool)...)))
			}
			if at, ok := watch.Passes(stretch, within); ok {
				j.report(Violation{Pool: pool, At: at, Since: stretch.From, Within: within})
			}
		}
	}
}

// sizeless returns the time in which the provider held no size for the pool.
func sizeless(h *history.History, pool int) []period.Period {
	var none []period.Period
	until := sim.Never
	for _, c := range h.SizesBack(h.Size(pool)) {
		if c.To == history.NoSize && c.Reason != history.SizeAfterDelete {
			none = append(none, period.Seconds(c.At, until))
		}
		until = c.At
	}
	return append(none, period.Seconds(0, until))
}

func (sizeTracksCapacity) words(h *history.History, v Violation) (message, label string) {
	s := h.StateAt(v.Pool, v.At)
	way, had := "low", s.Staying()
	if s.CurSize > had {
		way, had = "high", max(s.Capacity, s.VMs)
	}
	return fmt.Sprintf("the believed size had been too %s for %s: %d, while Azure had %d",
			way, prose.Clock(v.Within), s.CurSize, had),
		fmt.Sprintf("believed %d, had %d", s.CurSize, had)
}

func (sizeTracksCapacity) gather(c *explain.Chain, h *history.History, v Violation) {
	c.AddDrift(explain.DriftAt(h, v.Pool, v.At))
}

func (sizeTracksCapacity) cause(h *history.History, v Violation) explain.Cause {
	return explain.DriftAt(h, v.Pool, v.At).Cause()
}
