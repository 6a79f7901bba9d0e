package generate

import (
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

// drawer fills in one scenario.
type drawer struct {
	Source
	s     *scenarios.Scenario
	kinds *kinds
	// constrained says that the cluster has what real nodes and pods have, and not only CPU.
	constrained bool
	// marks are the times at which something was drawn to happen.
	marks []time.Duration
	// focus, if set, is the pool that faults and events are aimed at.
	focus *scenarios.Pool
}

// maxVMs is the most that run in a drawn pool at the start.
const maxVMs = 17

// DrawPool returns a small pool. Sizes lie close to its bounds, where the logic branches.
func DrawPool(src Source, name string) scenarios.Pool {
	p := scenarios.NewPool(name)
	p.Min = oneOf(src, 0, 0, 1, 1, 2, 3, 5)
	p.VMs = p.Min + oneOf(src, 0, 1, 2, 3, 4, 6, 12)
	if percent(src, 35) {
		p.FailedVMs = oneOf(src, 1, 2, 3, 5)
	}
	p.Max = max(1, p.VMs+p.FailedVMs+oneOf(src, 10, 20, 10, 3, 1, 0))
	if percent(src, 10) {
		p.CPU = 8000
	}
	if p.Spot = percent(src, 20); p.Spot {
		p.EvictionPolicy = oneOf(src, scenarios.EvictDelete, scenarios.EvictDelete, scenarios.EvictDeallocate)
	}
	if percent(src, 10) {
		p.Zones = scenarios.Zones{1, 2, 3}[:between(src, 2, 3)]
	}
	if percent(src, 10) {
		p.ScaleInPolicy = oneOf(src, scenarios.ScaleInNewestVM, scenarios.ScaleInOldestVM)
	}
	return p
}

func (d *drawer) pools() {
	names := [...]string{"a", "b", "c"}
	d.Repeat(1, oneOf(d, 1, 1, 2, 3), func() {
		p := DrawPool(d, names[len(d.s.Pools)])
		if d.constrained {
			DrawNodes(d, &p)
		}
		d.s.Pools = append(d.s.Pools, p)
	})
}

// timeRange draws one of the times, or a range around it.
func (d *drawer) timeRange(times ...time.Duration) scenarios.Range {
	t := oneOf(d, times...)
	if percent(d, 25) {
		return scenarios.Range{Min: t / 5, Max: t}
	}
	return scenarios.Exactly(t)
}

// busyPhase is the time within which events come and faults begin.
const busyPhase = 30 * time.Minute

// moment draws a time for something to happen. Bugs need things to coincide, so it
// follows an earlier mark: closely, or by one of the main loop's default delays.
func (d *drawer) moment() time.Duration {
	var at time.Duration
	if i := d.IntN(len(d.marks) + 1); i > 0 {
		at = d.marks[i-1]
	}
	at += oneOf(d, 0, 0, 0, 0, 0, 0, 10*time.Minute, 15*time.Minute)
	at += time.Duration(d.IntN(oneOf(d, 20, 60, 60, 180, 600))) * time.Second
	return d.mark(at % busyPhase)
}

func (d *drawer) mark(at time.Duration) time.Duration {
	d.marks = append(d.marks, at)
	return at
}

// pool draws a pool, and its name as a file would give it: empty if it is the only one.
func (d *drawer) pool() (*scenarios.Pool, string) {
	p := d.focus
	if p == nil {
		p = &d.s.Pools[d.IntN(len(d.s.Pools))]
	}
	if len(d.s.Pools) == 1 {
		return p, ""
	}
	return p, p.Name
}

// randomSubset draws the items that one run may use. Leaving the rest out makes those that
// remain meet far more often. It keeps at least one.
func randomSubset[T any](src Source, items []T) []T {
	some := make([]T, 0, len(items))
	out := src.IntN(1 << len(items))
	for i, item := range items {
		if out>>i&1 == 0 {
			some = append(some, item)
		}
	}
	if len(some) == 0 {
		return items
	}
	return some
}
