package fit

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/scenarios"
)

func (t *trial) readFaults(api scenarios.API, pool int, streaks []streak) {
	for _, s := range streaks {
		if s.last < -time.Second {
			continue // it was over before the replay starts
		}
		f := s.fault(api)
		f.From, f.Until = t.window(s.first, s.last)
		if slices.ContainsFunc(evidence.Between(t.Reloads, s.last, s.last+sameLoop), func(r evidence.Read) bool { return !r.Failed }) {
			f.Times = s.calls // the next one, in the same second, worked
		}
		t.addFault(f, pool, t.tell(s))
	}
}

// window returns that of a fault which the log shows between two instants. It has no end if the log shows none.
func (t *target) window(first, last time.Duration) (from, until time.Duration) {
	if last+t.Period() > t.End {
		return second(first), 0
	}
	return second(first), second(last) + time.Second
}

// listFailures returns the failed reloads that no failed read of a pool explains.
func (t *target) listFailures() (streaks []streak) {
	var failures []evidence.Read
	for _, r := range t.Reloads {
		isAlike := func(other evidence.Read) bool { return other.Status == r.Status }
		explains := func(p evidence.Pool) bool {
			return slices.ContainsFunc(evidence.Between(p.ListFailures, r.At-sameLoop, r.At+1), isAlike) ||
				slices.ContainsFunc(evidence.Between(p.GetFailures, r.At-sameLoop, r.At+1), isAlike)
		}
		if r.Failed && !slices.ContainsFunc(t.Pools, explains) {
			failures = append(failures, r)
		} else {
			streaks, failures = append(streaks, t.streaksOfFailures(failures)...), nil
		}
	}
	return append(streaks, t.streaksOfFailures(failures)...)
}

// streaksOfFailures joins failed reads, unless they are so far apart that one between them must have worked.
func (t *target) streaksOfFailures(failures []evidence.Read) (streaks []streak) {
	const longestSilence = 5*time.Minute + evidence.RefreshPeriod
	for _, r := range failures {
		o := outcome{effect: scenarios.Reject, status: r.Status, code: r.Code}
		if n := len(streaks); n > 0 && streaks[n-1].outcome == o && r.At-streaks[n-1].last <= longestSilence {
			streaks[n-1].last, streaks[n-1].calls = r.At, streaks[n-1].calls+1
		} else {
			streaks = append(streaks, streak{o, r.At, r.At, 1})
		}
	}
	return streaks
}

// proposeMissing takes a scale set to be missing until its size is next renewed.
func (t *trial) proposeMissing(pool int) {
	p := &t.Pools[pool]
	for i := 0; i < len(p.Missing); i++ {
		first, last := p.Missing[i].At, p.Missing[i].At+p.Missing[i].For
		for ; i+1 < len(p.Missing) && len(evidence.Between(p.Renewals, last, p.Missing[i+1].At)) == 0; i++ {
			last = p.Missing[i+1].At + p.Missing[i+1].For
		}
		f := scenarios.NewFault(scenarios.ListScaleSets, scenarios.Missing)
		if f.From, f.Until = t.window(first, last); t.LoopAt(first) == 0 &&
			evidence.Index(p.Renewals, first) == 0 && t.AtStart {
			f.From = 0
		}
		t.addFault(f, pool, fmt.Sprintf("From the log: it could not find the scale set from %s to %s.",
			t.Clock(first), t.Clock(last)))
	}
}
