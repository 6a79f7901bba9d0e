package evidence

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/history"
)

// RefreshPeriod is how often the lists of instances are refreshed beside the loop.
const RefreshPeriod = 2 * time.Minute

// Pace is how often the loop runs.
type Pace struct {
	// Own is the time that an iteration takes.
	Scan, Own time.Duration
	// Measured says that the log had enough loops to tell.
	Measured bool
	// Usual is the gap between loops, if Measured.
	Usual time.Duration
	// uneven says that the gaps between them vary, as on a real clock.
	uneven bool
}

// Period is the time from one loop to the next.
func (p Pace) Period() time.Duration { return p.Scan + p.Own }

// measurePace splits the usual gap between loops into the scan interval and the
// time that an iteration takes.
func measurePace(loops []Loop, stated time.Duration, isStated bool) Pace {
	p := Pace{Scan: stated, Own: time.Millisecond}
	var gaps []time.Duration
	for i := 1; i < len(loops); i++ {
		if !loops[i].Woken {
			gaps = append(gaps, loops[i].At-loops[i-1].At)
		}
	}
	if len(gaps) < 3 {
		return p
	}
	slices.Sort(gaps)
	usual, sum, n := gaps[len(gaps)/2], time.Duration(0), time.Duration(0)
	for _, gap := range gaps {
		if (gap - usual).Abs() <= usual/4 {
			sum, n = sum+gap, n+1
		}
	}
	if p.uneven = gaps[len(gaps)*3/4]-gaps[len(gaps)/4] > time.Millisecond; p.uneven {
		usual = sum / n
	}
	if usual > 10*time.Minute {
		return p
	}
	if p.Measured, p.Usual = true, usual; !isStated {
		// An interval is a round number, and the rest is the iteration's own.
		if p.Scan = max(time.Second, (usual + 20*time.Millisecond).Truncate(time.Second)); usual-p.Scan > 50*time.Millisecond && usual > 5*time.Second {
			p.Scan = usual.Truncate(5 * time.Second)
		}
	}
	p.Own = max(time.Millisecond, (usual - p.Scan).Round(time.Millisecond))
	return p
}

// A move shifts what comes at and after an instant of the log.
type move struct{ at, by time.Duration }

// alignLoops moves each loop, and what follows it, onto the regular interval of a replay.
// A drift counts loops, so their number between two events matters more than the seconds.
func alignLoops(loops []Loop, period time.Duration) (moves []move) {
	var shift time.Duration
	for i := 1; i < len(loops); i++ {
		if off := period - (loops[i].At - loops[i-1].At); !loops[i].Woken && off.Abs() <= period/4 {
			shift += off
			moves = append(moves, move{loops[i].first, shift})
		}
	}
	return moves
}

func (t *Timeline) aligned(at time.Duration) time.Duration {
	if i, _ := slices.BinarySearchFunc(t.moves, at+1, func(m move, at time.Duration) int { return cmp.Compare(m.at, at) }); i > 0 {
		return at + t.moves[i-1].by
	}
	return at
}

// An Origin is a way to begin the replay.
type Origin struct {
	// zero is the log's time at the replay's start.
	zero time.Duration
	// AtStart says that the log begins with the process.
	AtStart bool
	// Drifted are the capacities of pools that are in the middle of a drift as the log begins.
	Drifted map[int]int
}

// Origins returns the likeliest first. A log that begins in the middle of a run does
// not show how the loop, the refresh and the caches stand to each other, so several are tried.
func (t *Timeline) Origins() []Origin {
	c, remarks, period := t.activity(0), t.remarks, t.Period()
	failsToStart := func(e Exit) bool {
		return e.Reason == history.ProviderFailed || e.Reason == history.APIServerMissing
	}
	if len(c.Exits) > 0 && failsToStart(c.Exits[0]) && c.LoopAt(c.Exits[0].At) == 0 {
		return []Origin{{zero: remarks[0].At, AtStart: true}}
	}
	if len(c.Loops) == 0 {
		return []Origin{{zero: remarks[0].At - time.Second, AtStart: len(c.Starts) > 0}}
	}
	first := c.Loops[0].At
	refresh := first - period
	if i := slices.IndexFunc(remarks, func(r klog.Entry) bool { return r.Topic == history.Refreshing }); i >= 0 {
		refresh = t.aligned(remarks[i].At)
	}
	if len(c.Starts) > 0 && c.Starts[0] <= first {
		if wait := first - refresh; wait < 0 ||
			!c.Loops[0].Woken && (wait-period).Abs() > 50*time.Millisecond && wait < 2*period {
			refresh = first - period
		}
		return []Origin{{zero: refresh, AtStart: true}}
	}
	for i := range c.Pools {
		if p := &c.Pools[i]; len(p.Cleanups) > 0 && c.LoopAt(p.Cleanups[0].At) <= 1 {
			return driftOrigins(c, i, period)
		}
	}
	// Nodes may have been unneeded for a while.
	least := (first-remarks[0].At)/period + 1
	var all []Origin
	for loops := least; loops < least+min(RefreshPeriod/period+1, 13); loops++ {
		all = append(all, Origin{zero: first - loops*period})
	}
	offBeat := func(o Origin) time.Duration {
		off := (refresh - o.zero).Abs() % RefreshPeriod
		return min(off, RefreshPeriod-off)
	}
	slices.SortStableFunc(all, func(a, b Origin) int { return cmp.Compare(offBeat(a), offBeat(b)) })
	return all
}

// driftOrigins is for a log that begins while failed VMs are being deleted. The size
// may have drifted already, so the replay gets the loops that this takes.
func driftOrigins(c *Activity, pool int, period time.Duration) []Origin {
	p := &c.Pools[pool]
	cleanup := p.Cleanups[0]
	first := c.Loops[min(c.LoopAt(cleanup.At), len(c.Loops)-1)].At
	believed, real := p.SizeAt(cleanup.At+1), 0
	if len(p.Deletes) > 0 {
		real = p.Deletes[0].Highest + 1 // as if no VM had ever been removed
	}
	if len(p.Renewals) > 0 && (len(p.Increases) == 0 || p.Renewals[0].At < p.Increases[0].At) {
		real = p.Renewals[0].To
	}
	var all []Origin
	if batch := max(cleanup.Value, 1); believed != klog.Unknown && real > believed {
		loops := (real - believed) / batch
		for _, n := range []int{loops, loops - 1} {
			if n > 0 && n < 1000 {
				all = append(all, Origin{zero: first - time.Duration(n+1)*period, Drifted: map[int]int{pool: real}})
			}
		}
	}
	return append(all, Origin{zero: first - period})
}
