package check

import (
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
)

// autoscalerStaysUp breaks when the process ends, unless the scenario restarted it.
type autoscalerStaysUp struct{}

// exits has the words for each reason. A message follows "the autoscaler".
var exits = [...]struct{ message, label, cause string }{
	history.Restarted:        {"was restarted by the scenario", "restarted", causeRestart},
	history.Panicked:         {"panicked", "panic", causeFailedReads},
	history.ProviderFailed:   {"exited at start, as its provider could not read Azure", "exit at start", causeFailedReads},
	history.APIServerMissing: {"exited at start, as it could not reach the API server", "exit at start", causeOutage},
	history.LostLease:        {"lost its lease and exited", "lease lost", causeOutage},
	history.KilledInactive:   {"was killed by its liveness probe, as a loop had blocked for too long", "killed: blocked", causeBlockedCall},
	history.KilledFailing:    {"was killed by its liveness probe, as no loop had succeeded for too long", "killed: failing", causeFailingLoops},
}

// ExitReason says why the process ended, in words that follow "the autoscaler".
func ExitReason(r history.ExitReason) string { return exits[r].message }

func (autoscalerStaysUp) find(j *judge) {
	for i, e := range j.h.Exits {
		if e.Reason != history.Restarted {
			j.report(Violation{Pool: e.Pool, At: e.At - e.Lingered, Row: ref(history.Exits, i)})
		}
	}
}

func (autoscalerStaysUp) words(h *history.History, v Violation) (message, label string) {
	e := &h.Exits[v.Row.Index]
	if e.Lingered >= time.Second {
		return "the autoscaler lost its lease, and exited " + prose.Clock(e.Lingered) + " later", exits[e.Reason].label
	}
	return "the autoscaler " + exitWords(h, e), exits[e.Reason].label
}

func (autoscalerStaysUp) gather(c *chain, v Violation) {
	c.add(v.Row)
	e := &c.h.Exits[v.Row.Index]
	if panicsOnSize(c.h, e) {
		c.addDrift(driftAtExit(c.h, e))
		return
	}
	if e.Cause.Table == history.Decisions {
		c.addDecision(e.Cause)
	}
	if e.Cause.Table == history.BadReads {
		c.add(readsLike(c.h, e.Cause, v.Row)...)
	}
	for i, d := range c.h.Decisions {
		if d.Err == history.Interrupted && d.Seq < e.Seq {
			c.add(ref(history.Decisions, i))
		}
	}
	// A read that hangs leaves no row, only its span.
	if e.Cause.Table != history.Spans {
		c.add(spansDuring(c.h, interval{e.At, e.At}, func(s *history.Span) bool { return s.Kind == history.Blind })...)
	}
}

func (autoscalerStaysUp) cause(h *history.History, v Violation) string {
	e := &h.Exits[v.Row.Index]
	if panicsOnSize(h, e) {
		return driftAtExit(h, e).cause()
	}
	return exits[e.Reason].cause
}

// panicsOnSize tells a believed size of -1 from the -1 that a failed read can return.
func panicsOnSize(h *history.History, e *history.Exit) bool {
	if e.Cause.Table != history.Sizes {
		return false
	}
	c := &h.Sizes[e.Cause.Index]
	return c.To == noSize && c.Reason != history.SizeForgotten
}

func driftAtExit(h *history.History, e *history.Exit) drift {
	size := h.Entry(e.Cause)
	return driftOf(h, size.Pool, e.Cause, size.At, tooLow)
}

// readsLike returns the reads of one life of the process that went wrong as the
// last did, which is the only one that its exit names.
func readsLike(h *history.History, last, exit history.Ref) (rows []history.Ref) {
	var born time.Duration
	if exit.Index > 0 {
		born = h.Exits[exit.Index-1].At
	}
	like := &h.BadReads[last.Index]
	for i := int(last.Index); i >= 0 && h.BadReads[i].At >= born; i-- {
		if r := &h.BadReads[i]; r.API == like.API && r.Code == like.Code {
			rows = append(rows, ref(history.BadReads, i))
		}
	}
	return rows
}
