package autoscaling

import "github.com/azscalesim/azscalesim/model/history"

// holds records why pending pods go without a scale-up. Each iteration states
// its reasons, one for the cluster and one for each pool, and a reason that
// lasts is one span in the history. No decision depends on them.
type holds struct {
	slots  []hold // the cluster's, then each pool's; nil until a pod has waited
	active bool   // set if any slot has an open span
	// misfits has a reason for each workload and pool whose template is wrong about it.
	misfits  []hold
	misfitOf map[[2]int]int // by pool and workload, an index into misfits
}

type hold struct {
	span   history.Ref
	kind   history.SpanKind
	stated bool // in this iteration
}

// Hold states a reason, with its likeliest cause. An iteration's first for a pool counts.
func (c *Context) Hold(pool int, kind history.SpanKind) { c.HoldBecause(pool, kind, history.Ref{}) }

// CutShort states that the iteration ends before its scale-up.
func (c *Context) CutShort(cause history.Ref) {
	c.HoldBecause(history.NoPool, history.LoopCutShort, cause)
}

// HoldBecause is Hold with a known cause.
func (c *Context) HoldBecause(pool int, kind history.SpanKind, cause history.Ref) {
	if len(c.Pending) == 0 && kind != history.ClusterUnhealthy && kind != history.LoopCutShort {
		return
	}
	if c.holds.slots == nil {
		c.holds.slots = make([]hold, 1+len(c.Groups))
	}
	c.holds.active = true
	h := &c.holds.slots[1+pool]
	if h.stated {
		return
	}
	h.stated = true
	if h.span.Table == history.None || h.kind != kind {
		c.History.CloseSpan(&h.span)
		if cause.Table == history.None {
			cause = c.CauseOfHold(pool, kind)
		}
		h.span, h.kind = c.History.OpenSpan(kind, pool, cause), kind
	}
}

// HoldMisfit states that a pool's template refuses pods that its real nodes would take.
func (c *Context) HoldMisfit(pool int, misfit history.TemplateMisfit, cause history.Ref) {
	key := [...]int{pool, misfit.Workload}
	i, known := c.holds.misfitOf[key]
	if !known {
		if c.holds.misfitOf == nil {
			c.holds.misfitOf = map[[2]int]int{}
		}
		i = len(c.holds.misfits)
		c.holds.misfitOf[key], c.holds.misfits = i, append(c.holds.misfits, hold{})
	}
	h := &c.holds.misfits[i]
	c.holds.active, h.stated = true, true
	if h.span.Table == history.None || *c.History.Spans[h.span.Index].Template != misfit {
		c.History.CloseSpan(&h.span)
		h.span = c.History.OpenSpan(history.WrongTemplate, pool, cause)
		kept := misfit
		c.History.Spans[h.span.Index].Template = &kept
	}
}

// HeldBy returns the span of the reason that holds the pool back, if pods wait.
func (c *Context) HeldBy(pool int) history.Ref {
	if c.holds.slots == nil {
		return history.Ref{}
	}
	return c.holds.slots[1+pool].span
}

// CloseUnstatedHolds ends the reasons that this iteration did not state again.
func (c *Context) CloseUnstatedHolds() {
	if !c.holds.active {
		return
	}
	c.holds.active = false
	for _, list := range [...][]hold{c.holds.slots, c.holds.misfits} {
		for i := range list {
			h := &list[i]
			if !h.stated {
				c.History.CloseSpan(&h.span)
			}
			c.holds.active, h.stated = c.holds.active || h.stated, false
		}
	}
}

// CloseHolds ends all reasons.
func (c *Context) CloseHolds() {
	for _, list := range [...][]hold{c.holds.slots, c.holds.misfits} {
		for i := range list {
			c.History.CloseSpan(&list[i].span)
		}
	}
}
