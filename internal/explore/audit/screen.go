package audit

import (
	"context"
	"reflect"
	"time"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/explore/stress"
	"github.com/azscalesim/azscalesim/scenarios"
)

// screenWork bounds a screen, in runs times the weight of one. It is a count and no time, so that the result repeats.
const screenWork = 600_000

// screenDepth is less than the gate's, since there are many changes to settle.
var screenDepth = depth{timings: 10, swings: 40}

// Screen is the gate, for many changes to one scenario. It keeps the scenario's own runs for the next change.
type Screen struct {
	Progress

	baselines []*side
	work      int
}

// Spent reports whether the screen has done its share of work.
func (s *Screen) Spent() bool { return s.work > screenWork }

// Opens returns the hazards that a change brings, or makes clearly worse. It leaves the runs of
// the two scenarios' own events to the caller.
func (s *Screen) Opens(ctx context.Context, before, after *scenarios.Scenario) ([]compare.Opened, error) {
	changed, baseline := newSide(after, before), s.keep(newSide(before, after))
	changed.skipsGiven, baseline.skipsGiven = true, true
	runs := baseline.runs.Load()
	a, err := changed.against(ctx, baseline, false, screenDepth, &s.Progress)
	if err != nil {
		return nil, err
	}
	s.work += int(changed.runs.Load()+baseline.runs.Load()-runs) * weight(before)
	var opens []compare.Opened
	for _, d := range a.Regressions {
		opens = append(opens, compare.Opened(d))
	}
	return opens, nil
}

// keep returns an earlier side in place of one that would make the same runs.
func (s *Screen) keep(d *side) *side {
	lag := func(d *side) time.Duration { return max(stress.LongestLag(d.given), stress.LongestLag(d.other)) }
	for _, kept := range s.baselines {
		if lag(kept) == lag(d) && reflect.DeepEqual(kept.pools, d.pools) && reflect.DeepEqual(kept.base, d.base) {
			return kept
		}
	}
	s.baselines = append(s.baselines, d)
	return d
}

// weight is about what a run of the cluster takes, in nodes.
func weight(s *scenarios.Scenario) int {
	sum := 100
	for _, p := range s.Pools {
		sum += p.VMs
	}
	return sum
}
