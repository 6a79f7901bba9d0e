package plug

import (
	"context"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// A delayedRead is a read whose reply Azure holds back.
type delayedRead struct {
	// timeout is the row to add if the code gives up.
	timeout history.BadRead
	blind   history.Ref
}

// giveUp records that the code has stopped waiting. Azure cannot know.
func (r *delayedRead) giveUp(h *history.History) {
	if r != nil {
		h.CloseSpan(&r.blind)
		h.AddBadRead(r.timeout)
	}
}

// recordWaits records, as our model of the client does, the times in which a reply keeps a process
// from reading or writing. The invariants do not hold those against it.
func recordWaits(
	alive context.Context, e *sim.Engine, h *history.History,
	api history.API, pool int, reply azureapi.Reply, polling bool,
) *delayedRead {
	record := func(kind history.SpanKind, cause history.Ref) {
		span := h.OpenSpan(kind, history.NoPool, cause)
		e.At(e.Now()+reply.Err.RetryAfter, tick.World, func() { h.CloseSpan(&span) })
	}
	switch waits := reply.Err != nil && reply.Err.RetryAfter > 0; {
	case waits && reply.Cause.Table == history.Calls:
		record(history.Barred, h.Calls[reply.Cause.Index].Fault)
	case waits:
		record(history.Blind, reply.Cause)
	case reply.Delay > 0 && api <= history.ListVMs && !polling:
		r := &delayedRead{
			timeout: history.BadRead{Entry: history.Because(pool, reply.Cause), API: api, Code: azureapi.CodeTimeout},
			blind:   h.OpenSpan(history.Blind, history.NoPool, reply.Cause),
		}
		r.watch(alive, e, h, e.Now()+min(reply.Delay, sim.Never-e.Now()))
		return r
	}
	return nil
}

// watch ends the wait when the reply comes, or soon after the process has ended. Some reads have no time limit.
func (r *delayedRead) watch(alive context.Context, e *sim.Engine, h *history.History, reply time.Duration) {
	if e.Now() >= reply || alive.Err() != nil {
		h.CloseSpan(&r.blind)
	} else if r.blind.Table != history.None {
		e.At(min(reply, e.Now()+time.Second), tick.World, func() { r.watch(alive, e, h, reply) })
	}
}
