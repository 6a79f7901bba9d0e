package history

import "time"

// Bounds are a pool's min and max. They apply to its VMs that are not parked.
type Bounds struct{ Min, Max int }

// SetBounds records the bounds that the autoscaler has from now on.
func (h *History) SetBounds(pool int, b Bounds) {
	if p := &h.Pools[pool]; b != p.LatestBounds() {
		p.Edits = append(p.Edits, b)
		h.Sample(pool).Edits = int32(len(p.Edits))
	}
}

// LatestBounds returns the bounds after all edits so far.
func (p *Pool) LatestBounds() Bounds { return p.BoundsIn(PoolState{Edits: int32(len(p.Edits))}) }

// BoundsIn returns the bounds that go with a state of the pool.
func (p *Pool) BoundsIn(s PoolState) Bounds {
	if s.Edits == 0 {
		return Bounds{p.Min, p.Max}
	}
	return p.Edits[s.Edits-1]
}

// BoundsAt returns a pool's bounds at the end of the instant's second.
func (h *History) BoundsAt(pool int, at time.Duration) Bounds {
	p := &h.Pools[pool]
	if len(p.Edits) == 0 {
		return Bounds{p.Min, p.Max}
	}
	return p.BoundsIn(h.StateAt(pool, at))
}

// BoundsFor returns the bounds to hold a row against: in the second of an edit, the wider of the old and the new.
func (h *History) BoundsFor(e Entry) Bounds {
	before, after := h.BoundsAt(e.Pool, e.At-time.Second), h.BoundsAt(e.Pool, e.At)
	return Bounds{min(before.Min, after.Min), max(before.Max, after.Max)}
}

// IsFull reports whether the pool is at its max in that state.
func (p *Pool) IsFull(s PoolState) bool { return int(s.Capacity-s.Parked) >= p.BoundsIn(s).Max }

// Active returns the VMs that are neither being deleted nor parked.
func (s PoolState) Active() int32 { return s.Staying() - s.Parked }

// Active returns the VMs that the call leaves neither being deleted nor parked.
func (c *Call) Active() int { return c.Leaves - c.Parked }
