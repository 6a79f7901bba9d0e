package check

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
}

// Story is violations that have causes in common, and the chain that led to them.
type Story struct {
	Violations []Violation
	Steps      []Step
}

// Stories explains all the violations of a verdict, and tells each cause once.
func Stories(h *history.History, verdict Verdict) []Story {
	t := newTeller(h)
	var stories []Story
	var chains []*chain
	for _, v := range verdict.Violations {
		c := t.chainOf(v)
		if i := slices.IndexFunc(chains, c.meets); i >= 0 {
			chains[i].absorb(c)
			stories[i].Violations = append(stories[i].Violations, v)
		} else {
			chains, stories = append(chains, c), append(stories, Story{Violations: []Violation{v}})
		}
	}
	for i, c := range chains {
		stories[i].Steps = c.steps()
	}
	return stories
}

// Course tells what went wrong in a run, whoever was to blame: the busy VMs that
// were lost, the calls that met a fault, what the autoscaler did in those pools from
// then on, and the outages of the API server. It is for a run with no violation, and is empty if nothing went wrong.
func Course(h *history.History) []Step {
	c := &chain{teller: newTeller(h), rows: map[history.Ref]bool{}}
	troubledSince := map[int]time.Duration{}
	note := func(r history.Ref) {
		c.add(r)
		e := h.Entry(r)
		if since, ok := troubledSince[e.Pool]; !ok || e.At < since {
			troubledSince[e.Pool] = e.At
		}
	}
	for i, r := range h.Removals {
		if r.Busy > 0 {
			note(ref(history.Removals, i))
		}
	}
	for i := range h.Calls {
		if troubled(&h.Calls[i]) {
			note(ref(history.Calls, i))
		}
	}
	for i, call := range h.Calls {
		if since, ok := troubledSince[call.Pool]; ok && call.At >= since {
			c.add(ref(history.Calls, i))
		}
	}
	for i := range h.BadReads {
		c.add(ref(history.BadReads, i))
	}
	for i := range h.Spans {
		if h.Spans[i].Kind == history.Outage {
			c.add(ref(history.Spans, i))
		}
	}
	for i := range h.Backoffs {
		c.add(ref(history.Backoffs, i))
	}
	for i, w := range h.Waits {
		if c.rows[w.Cause] {
			c.add(ref(history.Waits, i))
		}
	}
	return c.steps()
}

// chain is the rows of a history that led to some violations.
type chain struct {
	*teller
	pool   int
	rows   map[history.Ref]bool
	drifts []drift
}

func (t *teller) chainOf(v Violation) *chain {
	c := &chain{teller: t, pool: v.Pool, rows: map[history.Ref]bool{}}
	ruleOf(v).gather(c, v)
	return c
}

// add takes in the rows, their causes, and the causes of those.
func (c *chain) add(rows ...history.Ref) {
	for _, r := range rows {
		for ; r.Table > history.Faults && !c.rows[r]; r = c.h.Entry(r).Cause {
			c.rows[r] = true
			if d := decisionOf(c.h, r); d != nil && d.Err != "" {
				c.add(c.callsOf[r]...) // they say better why it failed
			}
			c.add(c.mishapsCleared(r)...)
			// A scale-up that shrinks makes no sense without the size behind it. One such
			// account is enough, and more would make a long run's chain quadratic.
			if call := callOf(c.h, r); call != nil && shrinks(c.h, call) && len(c.drifts) == 0 {
				c.addDrift(driftBehind(c.h, call))
			}
		}
	}
}

// mishapsCleared returns what had gone wrong with each VM that a clean-up deleted.
// Its decision names only one of them.
func (c *chain) mishapsCleared(r history.Ref) (mishaps []history.Ref) {
	call := callOf(c.h, r)
	if call == nil || !cleansUp(decisionOf(c.h, call.Cause)) {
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
func (c *chain) addDecision(r history.Ref) {
	c.add(r)
	c.add(c.callsOf[r]...)
}

// addReadsDuring takes in all the failed reads of a span that names only the first.
func (c *chain) addReadsDuring(span history.Ref) {
	first := c.h.Entry(span).Cause
	if first.Table != history.BadReads {
		return
	}
	for i := int(first.Index); i < len(c.h.BadReads) && c.h.BadReads[i].At < endOf(c.h, span); i++ {
		if !c.h.BadReads[i].Lied {
			c.add(ref(history.BadReads, i))
		}
	}
}

func (c *chain) addDrift(d drift) {
	c.keepDrift(d)
	c.add(d.changes...)
	c.add(d.missed...)
	c.add(d.retries()...)
}

// keepDrift keeps the longest account of each time that a size was wrong.
func (c *chain) keepDrift(d drift) {
	i := slices.IndexFunc(c.drifts, func(o drift) bool { return o.pool == d.pool && o.from == d.from && o.side == d.side })
	if i < 0 {
		c.drifts = append(c.drifts, d)
	} else if d.until > c.drifts[i].until {
		c.drifts[i] = d
	}
}

// meets reports whether the two chains are about one pool, or one about none, and
// share more than the scenario's own events.
func (c *chain) meets(o *chain) bool {
	if c.pool != o.pool && c.pool != history.NoPool && o.pool != history.NoPool {
		return false
	}
	for r := range c.rows {
		if o.rows[r] && (r.Table != history.Inputs || c.h.Inputs[r.Index].Kind != history.Scale) {
			return true
		}
	}
	return false
}

func (c *chain) absorb(o *chain) {
	maps.Copy(c.rows, o.rows)
	for _, d := range o.drifts {
		c.keepDrift(d)
	}
}

// steps folds the rows and puts them into words.
func (c *chain) steps() []Step {
	var steps []Step
	for _, rows := range c.fold() {
		step := c.step(rows)
		if rows[0].Table == history.Calls {
			step.Text = c.purpose(rows) + step.Text + c.bookkeeping(rows) + c.shortfall(rows)
		}
		step.Text = sentence(step.Text)
		steps = append(steps, step)
	}
	for _, d := range c.drifts {
		if text := d.tell(); text != "" {
			// It follows the rows of its first second, which are what began it.
			i := slices.IndexFunc(steps, func(s Step) bool { return s.At >= d.from+time.Second })
			if i < 0 {
				i = len(steps)
			}
			steps = slices.Insert(steps, i, Step{At: d.from, Until: d.end(), Pool: d.pool, Text: text})
		}
	}
	return steps
}
