package explain

import (
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// exits has the words for each reason, which follow "the autoscaler".
var exits = [...]struct {
	words string
	cause Cause
}{
	history.Restarted:        {"was restarted by the scenario", Restart},
	history.PoolEdited:       {"restarted to take up a pool's new bounds", PoolEdit},
	history.Panicked:         {"panicked", FailedReads},
	history.ProviderFailed:   {"exited at start, as its provider could not read Azure", FailedReads},
	history.APIServerMissing: {"exited at start, as it could not reach the API server", Outage},
	history.LostLease:        {"lost its lease and exited", Outage},
	history.KilledInactive:   {"was killed by its liveness probe, as a loop had blocked for too long", BlockedCall},
	history.KilledFailing:    {"was killed by its liveness probe, as no loop had succeeded for too long", FailingLoops},
	history.Crashed:          {"crashed", Crash},
}

// ExitReason says why the process ended, in words that follow "the autoscaler".
func ExitReason(r history.ExitReason) string { return exits[r].words }

// ExitWords adds to [ExitReason] what is particular to one exit.
func ExitWords(h *history.History, e *history.Exit) string {
	switch {
	case panicsOnSize(h, e):
		return ExitReason(e.Reason) + " on a believed size of -1"
	case e.Reason == history.Panicked && e.Cause.Table == history.Sizes:
		return ExitReason(e.Reason) + " on the size of -1 that stood for a failed read"
	case e.Lingered >= time.Second:
		return "exited, once it had tried to release the lease that it had lost"
	}
	return ExitReason(e.Reason)
}

// CauseOfExit names what lay behind the end of the process.
func CauseOfExit(h *history.History, row history.Ref) Cause {
	e := &h.Exits[row.Index]
	if panicsOnSize(h, e) {
		return driftAtExit(h, e).Cause()
	}
	if e.Reason == history.Panicked && e.Cause.Table == history.None {
		return Crash // of plugged-in code
	}
	return exits[e.Reason].cause
}

// AddExit takes in an exit and what led to it.
func (c *Chain) AddExit(row history.Ref) {
	c.Add(row)
	e := &c.h.Exits[row.Index]
	if panicsOnSize(c.h, e) {
		c.AddDrift(driftAtExit(c.h, e))
		return
	}
	if e.Cause.Table == history.Decisions {
		c.addDecision(e.Cause)
	}
	if e.Cause.Table == history.BadReads {
		c.Add(readsLike(c.h, e.Cause, row)...)
	}
	for i, d := range c.h.Decisions {
		if d.Err == history.Interrupted && d.Seq < e.Seq {
			c.Add(history.Decisions.Row(i))
		}
	}
	// A read that hangs leaves no row, only its span.
	if e.Cause.Table != history.Spans {
		c.Add(period.Of(e.At, e.At).Spans(c.h, func(s *history.Span) bool { return s.Kind == history.Blind })...)
	}
}

// panicsOnSize tells a believed size of -1 from the -1 that a failed read can return.
func panicsOnSize(h *history.History, e *history.Exit) bool {
	if e.Cause.Table != history.Sizes {
		return false
	}
	c := &h.Sizes[e.Cause.Index]
	return c.To == history.NoSize && c.Reason != history.SizeForgotten
}

func driftAtExit(h *history.History, e *history.Exit) Drift {
	size := h.Entry(e.Cause)
	return DriftOf(h, size.Pool, e.Cause, size.At, TooLow)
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
			rows = append(rows, history.BadReads.Row(i))
		}
	}
	return rows
}
