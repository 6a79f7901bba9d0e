package fit

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/history"
)

const (
	forever       = time.Duration(1 << 62)
	refreshPeriod = 2 * time.Minute
	// maxSpan is how much of a log is used.
	maxSpan = 30 * 24 * time.Hour
)

// pace is how often the loop runs.
type pace struct {
	scan, own time.Duration
	// measured says that the log had enough loops to tell.
	measured bool
	// uneven says that the gaps between them vary, as on a real clock.
	uneven bool
}

func (p pace) period() time.Duration { return p.scan + p.own }

// measurePace splits the usual gap between loops into the scan interval and the
// time that an iteration takes.
func measurePace(loops []loop, stated time.Duration, isStated bool) pace {
	p := pace{scan: stated, own: time.Millisecond}
	var gaps []time.Duration
	for i := 1; i < len(loops); i++ {
		if !loops[i].woken {
			gaps = append(gaps, loops[i].at-loops[i-1].at)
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
	if p.measured = true; !isStated {
		// An interval is a round number, and the rest is the iteration's own.
		if p.scan = max(time.Second, (usual + 20*time.Millisecond).Truncate(time.Second)); usual-p.scan > 50*time.Millisecond && usual > 5*time.Second {
			p.scan = usual.Truncate(5 * time.Second)
		}
	}
	p.own = max(time.Millisecond, (usual - p.scan).Round(time.Millisecond))
	return p
}

// alignLoops moves each loop, and what follows it, onto the regular interval of a replay.
// A drift counts loops, so their number between two events matters more than the seconds.
// It returns, for each loop that it moved, the new time and how far that is from the old.
func alignLoops(remarks []history.Remark, loops []loop, period time.Duration) (moves []move) {
	shift, next := time.Duration(0), 1
	for i := range remarks {
		for ; next < len(loops) && remarks[i].At >= loops[next].at; next++ {
			off := period - (loops[next].at - loops[next-1].at)
			if !loops[next].woken && off.Abs() <= period/4 {
				shift += off
				moves = append(moves, move{loops[next].at + shift, shift})
			}
		}
		remarks[i].At += shift
	}
	slices.SortStableFunc(remarks, func(a, b history.Remark) int { return cmp.Compare(a.At, b.At) })
	return moves
}

type move struct{ at, by time.Duration }

// An origin is a way to begin the replay.
type origin struct {
	// zero is the log's time at the replay's start.
	zero time.Duration
	// atStart says that the log begins with the process.
	atStart bool
	// sizes are the capacities of pools that are in the middle of a drift as the log begins.
	sizes map[int]int
}

// origins returns the likeliest first. A log that begins in the middle of a run does
// not show how the loop, the refresh and the caches stand to each other, so several are tried.
func origins(remarks []history.Remark, c *activity, period time.Duration) []origin {
	if len(c.loops) == 0 {
		return []origin{{zero: remarks[0].At - time.Second, atStart: len(c.starts) > 0}}
	}
	first := c.loops[0].at
	refresh := first - period
	if i := slices.IndexFunc(remarks, func(r history.Remark) bool { return r.Topic == history.Refreshing }); i >= 0 {
		refresh = remarks[i].At
	}
	if len(c.starts) > 0 && c.starts[0] <= first {
		if wait := first - refresh; wait < 0 || !c.loops[0].woken && (wait-period).Abs() > 50*time.Millisecond && wait < 2*period {
			refresh = first - period
		}
		return []origin{{zero: refresh, atStart: true}}
	}
	for i := range c.pools {
		if p := &c.pools[i]; len(p.cleanups) > 0 && c.loopAt(p.cleanups[0].At) <= 1 {
			return driftOrigins(c, i, period)
		}
	}
	// Nodes may have been unneeded for a while.
	least := (first-remarks[0].At)/period + 1
	var all []origin
	for loops := least; loops < least+min(refreshPeriod/period+1, 13); loops++ {
		all = append(all, origin{zero: first - loops*period})
	}
	offBeat := func(o origin) time.Duration {
		off := (refresh - o.zero).Abs() % refreshPeriod
		return min(off, refreshPeriod-off)
	}
	slices.SortStableFunc(all, func(a, b origin) int { return cmp.Compare(offBeat(a), offBeat(b)) })
	return all
}

// driftOrigins is for a log that begins while failed VMs are being deleted. The size
// may have drifted already, so the replay gets the loops that this takes.
func driftOrigins(c *activity, pool int, period time.Duration) []origin {
	p := &c.pools[pool]
	cleanup := p.cleanups[0]
	first := c.loops[min(c.loopAt(cleanup.At), len(c.loops)-1)].at
	believed, real := p.sizeAt(cleanup.At+1), 0
	if len(p.deletes) > 0 {
		real = p.deletes[0].highest + 1 // as if no VM had ever been removed
	}
	if len(p.renewals) > 0 && (len(p.increases) == 0 || p.renewals[0].At < p.increases[0].at) {
		real = p.renewals[0].Size
	}
	var all []origin
	if batch := max(cleanup.Count, 1); believed != klog.Unknown && real > believed {
		loops := (real - believed) / batch
		for _, n := range []int{loops, loops - 1} {
			if n > 0 && n < 1000 {
				all = append(all, origin{zero: first - time.Duration(n+1)*period, sizes: map[int]int{pool: real}})
			}
		}
	}
	return append(all, origin{zero: first - period})
}

func second(at time.Duration) time.Duration { return max(0, at.Truncate(time.Second)) }
