package autoscaler

import (
	"cmp"

	"github.com/azscalesim/azscalesim/model/history"
)

// holds records why pending pods go without a scale-up. Each iteration states
// its reasons, one for the cluster and one for each pool, and a reason that
// lasts is one span in the history. No decision depends on them.
type holds struct {
	slots  []hold // the cluster's, then each pool's; nil until a pod has waited
	active bool
}

type hold struct {
	span   history.Ref
	kind   history.SpanKind
	stated bool // in this iteration
}

// hold states a reason. Without a cause it finds the likeliest one.
func (l *loop) hold(pool int, kind history.SpanKind, cause history.Ref) {
	if len(l.pending.Cohorts) == 0 && kind != history.ClusterUnhealthy && kind != history.LoopCutShort {
		return
	}
	if l.holds.slots == nil {
		l.holds.slots = make([]hold, 1+len(l.groups))
	}
	l.holds.active = true
	h := &l.holds.slots[1+pool]
	if h.stated {
		return
	}
	h.stated = true
	if h.span.Table == history.None || h.kind != kind {
		l.History.CloseSpan(&h.span)
		if cause.Table == history.None {
			cause = l.causeOfHold(pool, kind)
		}
		h.span, h.kind = l.History.OpenSpan(kind, pool, cause), kind
	}
}

// heldBy returns the span of the reason that holds the pool back, if pods wait.
func (l *loop) heldBy(pool int) history.Ref {
	if l.holds.slots == nil {
		return history.Ref{}
	}
	return l.holds.slots[1+pool].span
}

func (l *loop) cutShort(cause history.Ref) { l.hold(history.NoPool, history.LoopCutShort, cause) }

func (l *loop) causeOfHold(pool int, kind history.SpanKind) history.Ref {
	switch kind {
	case history.AwaitingNodes:
		return cmp.Or(l.groups[pool].request.decision, l.History.Size(pool))
	case history.BelievedAtMax:
		return l.History.Size(pool)
	case history.PoolUnhealthy:
		if absent := l.groups[pool].census.absent; len(absent) > 0 {
			return cmp.Or(l.History.MishapOf(pool, absent[0].id), l.History.Size(pool))
		}
		return cmp.Or(l.History.LastUnready(pool), l.History.Size(pool))
	case history.NoTemplate:
		return cmp.Or(l.History.Last(history.Mishaps), l.History.LastUnready(pool))
	case history.ClusterUnhealthy:
		return l.History.LastUnready(history.NoPool)
	default:
		return history.Ref{}
	}
}

// settleHolds ends the reasons that this iteration did not state again.
func (l *loop) settleHolds() {
	if !l.holds.active {
		return
	}
	l.holds.active = false
	for i := range l.holds.slots {
		h := &l.holds.slots[i]
		if !h.stated {
			l.History.CloseSpan(&h.span)
		}
		l.holds.active, h.stated = l.holds.active || h.stated, false
	}
}

func (l *loop) dropHolds() {
	for i := range l.holds.slots {
		l.History.CloseSpan(&l.holds.slots[i].span)
	}
}
