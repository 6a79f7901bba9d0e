package snapshot

import (
	"time"

	"github.com/azscalesim/azscalesim/sim"
)

// LongAgo is before every instant of a run, by more than any setting.
const LongAgo = -sim.Never / 2

// Clock is the instant at which the iteration began, against which its timers are judged.
// Rules ask it whether a deadline has passed, and never compare with Now themselves. So
// it knows the first instant at which one of its answers will change.
type Clock struct {
	now time.Duration
	// nextDeadline is the earliest of the deadlines that it was asked about and that lay ahead.
	nextDeadline time.Duration
}

// Set begins an iteration.
func (c *Clock) Set(now time.Duration) { *c = Clock{now: now, nextDeadline: sim.Never} }

// Now returns the instant, to note when something began.
func (c *Clock) Now() time.Duration { return c.now }

// Before reports whether the iteration began before t.
func (c *Clock) Before(t time.Duration) bool { return c.BeforeAt(c.now, t) }

// After reports whether the iteration began after t.
func (c *Clock) After(t time.Duration) bool { return !c.Before(t + 1) }

// BeforeAt is Before for the rules that upstream judges at a later instant of the iteration.
func (c *Clock) BeforeAt(instant, t time.Duration) bool {
	if instant >= t {
		return false
	}
	c.nextDeadline = min(c.nextDeadline, t)
	return true
}

// watch calls fn, and returns the first instant at which an answer that fn got will change.
func (c *Clock) watch(fn func()) time.Duration {
	outer := c.nextDeadline
	c.nextDeadline = sim.Never
	fn()
	inner := c.nextDeadline
	c.nextDeadline = min(outer, inner)
	return inner
}
