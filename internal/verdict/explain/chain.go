package explain

import (
	"maps"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// Step is one link of a chain of causes.
type Step struct {
	// At and Until are the same unless the step lasts, or folds repeats.
	At, Until time.Duration
	// Pool is history.NoPool if it concerns no single pool.
	Pool int
	// Text holds users' names as they are: escape it for where it goes.
	Text string
	// Rows are those that it tells of, in a chain.
	Rows []history.Ref
}

// Chain is the rows of a history that led to something.
type Chain struct {
	*Explainer
	about  int // a pool, or history.NoPool
	rows   map[history.Ref]bool
	drifts []Drift
}

// Chain returns an empty chain about a pool, or about history.NoPool.
func (e *Explainer) Chain(pool int) *Chain {
	return &Chain{Explainer: e, about: pool, rows: map[history.Ref]bool{}}
}

// AddTroubles takes in what went wrong, whoever was to blame: the busy VMs that were lost,
// the calls that met a fault, what the autoscaler did in those pools from then on, and the
// outages of the API server.
func (c *Chain) AddTroubles() {
	h := c.h
	troubledSince := map[int]time.Duration{}
	note := func(r history.Ref) {
		c.Add(r)
		e := h.Entry(r)
		if since, ok := troubledSince[e.Pool]; !ok || e.At < since {
			troubledSince[e.Pool] = e.At
		}
	}
	for i, r := range h.Removals {
		if r.Busy > 0 {
			note(history.Removals.Row(i))
		}
	}
	for i := range h.Calls {
		if (&h.Calls[i]).Troubled() {
			note(history.Calls.Row(i))
		}
	}
	for i, call := range h.Calls {
		if since, ok := troubledSince[call.Pool]; ok && call.At >= since {
			c.Add(history.Calls.Row(i))
		}
	}
	for i := range h.BadReads {
		c.Add(history.BadReads.Row(i))
	}
	for i := range h.Spans {
		if h.Spans[i].Kind == history.Outage {
			c.Add(history.Spans.Row(i))
		}
	}
	for i := range h.Backoffs {
		c.Add(history.Backoffs.Row(i))
	}
	for i, w := range h.Waits {
		if c.rows[w.Cause] {
			c.Add(history.Waits.Row(i))
		}
	}
}

// AddReason takes in the row that shows a reason, or how a wrong size came about.
func (c *Chain) AddReason(r Reason) {
	c.Add(r.longest.row)
	if d, ok := r.drift(); ok {
		c.AddDrift(d)
	}
}

// Add takes in the rows, their causes, and the causes of those.
func (c *Chain) Add(rows ...history.Ref) {
	for _, r := range rows {
		for ; r.Table > history.Faults && !c.rows[r]; r = c.h.Entry(r).Cause {
			c.rows[r] = true
			if d := c.h.Decision(r); d != nil && d.Err != "" {
				c.Add(c.callsOf[r]...) // they say better why it failed
			}
			c.Add(c.mishapsCleared(r)...)
			// A scale-up that shrinks makes no sense without the size behind it. One such
			// account is enough, and more would make a long run's chain quadratic.
			if call := c.h.Call(r); call != nil && c.h.Shrinks(call) && len(c.drifts) == 0 {
				c.AddDrift(DriftBehind(c.h, call))
			}
		}
	}
}

// mishapsCleared returns what had gone wrong with each VM that a clean-up deleted.
// Its decision names only one of them.
func (c *Chain) mishapsCleared(r history.Ref) (mishaps []history.Ref) {
	call := c.h.Call(r)
	if call == nil || !c.h.Decision(call.Cause).CleansUp() {
		return nil
	}
	for _, id := range call.IDs {
		if m, ok := c.mishapOf[vm{call.Pool, id}]; ok && c.h.Entry(m).Seq < call.Seq {
			mishaps = append(mishaps, m)
		}
	}
	return mishaps
}

// addDecision takes in a decision with the calls that carried it out.
func (c *Chain) addDecision(r history.Ref) {
	c.Add(r)
	c.Add(c.callsOf[r]...)
}

// addReadsDuring takes in all the failed reads of a span that names only the first.
func (c *Chain) addReadsDuring(span history.Ref) {
	first := c.h.Entry(span).Cause
	if first.Table != history.BadReads {
		return
	}
	for i := int(first.Index); i < len(c.h.BadReads) && c.h.BadReads[i].At < c.h.Until(span); i++ {
		if !c.h.BadReads[i].Lied {
			c.Add(history.BadReads.Row(i))
		}
	}
}

// AddDrift takes in how a size came to be wrong, and what kept it so.
func (c *Chain) AddDrift(d Drift) {
	c.keepDrift(d)
	c.Add(d.changes...)
	c.Add(d.missed...)
	c.Add(d.retries()...)
}

// keepDrift keeps the longest account of each time that a size was wrong.
func (c *Chain) keepDrift(d Drift) {
	i := slices.IndexFunc(c.drifts, func(o Drift) bool {
		return o.pool == d.pool && o.From == d.From && o.side == d.side
	})
	if i < 0 {
		c.drifts = append(c.drifts, d)
	} else if d.Until > c.drifts[i].Until {
		c.drifts[i] = d
	}
}

// Meets reports whether the two chains are about one pool, or one about none, and
// share more than the scenario's own events.
func (c *Chain) Meets(o *Chain) bool {
	if c.about != o.about && c.about != history.NoPool && o.about != history.NoPool {
		return false
	}
	for r := range c.rows {
		if o.rows[r] && (r.Table != history.Inputs || c.h.Inputs[r.Index].Kind != history.Scale) {
			return true
		}
	}
	return false
}

// Absorb takes in all of another chain.
func (c *Chain) Absorb(o *Chain) {
	maps.Copy(c.rows, o.rows)
	for _, d := range o.drifts {
		c.keepDrift(d)
	}
}

// Steps folds the rows and puts them into words.
func (c *Chain) Steps() []Step {
	var steps []Step
	groups := c.fold()
	for i, rows := range groups {
		step := c.step(rows)
		step.Rows = rows
		if rows[0].Table == history.Calls {
			step.Text = c.purpose(rows) + step.Text + c.bookkeeping(rows) + c.shortfall(rows)
		}
		step.Text = sentence(step.Text + c.elsewhere(groups, i))
		steps = append(steps, step)
	}
	for _, d := range c.drifts {
		if text := d.tell(); text != "" {
			// It follows the rows of its first second, which are what began it.
			i := slices.IndexFunc(steps, func(s Step) bool { return s.At >= d.From+time.Second })
			if i < 0 {
				i = len(steps)
			}
			steps = slices.Insert(steps, i, Step{At: d.From, Until: d.end(), Pool: d.pool, Text: text, Rows: d.changes})
		}
	}
	return steps
}
