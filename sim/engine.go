// Package sim is a deterministic discrete-event engine: a virtual clock, an
// event queue, processes that can wait or take a lock, and named random
// streams. Only one event or process runs at a time.
//
// An instant is a [time.Duration] since the start of the run.
package sim

import "time"

// Never is later than every instant of a run, yet small enough to add to.
const Never time.Duration = 1 << 62

// Phase orders the events of one instant, lowest first. Within a phase they
// run in the order in which they were scheduled.
type Phase uint8

// Engine owns the clock of one run. It is not safe for concurrent use.
type Engine struct {
	// Luck may be set before the run begins.
	Luck Luck
	luck luckyStream

	seed  uint64
	now   time.Duration
	limit time.Duration // the clock may not pass it before the caller is back in control
	phase Phase
	queue queue

	running   *process
	processes []*process
	idle      []*process
}

// New returns an engine at instant 0. Close it when the run is over.
func New(seed uint64) *Engine {
	return &Engine{seed: seed, queue: newQueue()}
}

// Now returns the current instant.
func (e *Engine) Now() time.Duration { return e.now }

// Phase returns the phase of the event that is running.
func (e *Engine) Phase() Phase { return e.phase }

// At schedules fn, which must not wait. An instant in the past means now.
func (e *Engine) At(at time.Duration, phase Phase, fn func()) {
	e.queue.push(max(at, e.now), phase, event{fn: fn})
}

// Next returns the instant of the next event, or Never.
func (e *Engine) Next() time.Duration { return e.queue.next() }

// Step runs the next event, if there is one.
func (e *Engine) Step() {
	if len(e.queue.heap) > 0 {
		e.limit = -1
		e.dispatch()
	}
}

// RunUntil runs every event up to and including the instant end, and leaves
// the clock there, unless it is halted first.
func (e *Engine) RunUntil(end time.Duration) {
	e.limit = end
	for len(e.queue.heap) > 0 && e.Next() <= e.limit {
		e.dispatch()
	}
	e.now = max(e.now, e.limit)
}

// Halt makes RunUntil return as soon as the running event ends or waits.
func (e *Engine) Halt() { e.limit = -1 }

// Processes counts those that have started and not ended.
func (e *Engine) Processes() int { return len(e.processes) - len(e.idle) }

// Reset ends every process, and makes the engine as New would. It keeps their
// stacks for the processes to come.
func (e *Engine) Reset(seed uint64) {
	for _, p := range e.processes {
		if p.group != nil {
			p.group.dead = true
			e.resume(p)
		}
	}
	q := &e.queue
	clear(q.events)
	e.Luck, e.luck = nil, luckyStream{}
	e.seed, e.now, e.phase, e.queue = seed, 0, 0, queue{heap: q.heap[:0], events: q.events[:0], free: q.free[:0]}
}

// Close ends every process and frees its stack.
func (e *Engine) Close() {
	for _, p := range e.processes {
		e.running = p
		p.stop()
	}
	e.running, e.processes, e.idle, e.queue = nil, nil, nil, queue{}
}

func (e *Engine) dispatch() {
	t, ev := e.queue.pop()
	e.now, e.phase = t.at, t.phase()
	switch {
	case ev.group != nil:
		e.start(ev.group, ev.fn)
	case ev.fn != nil:
		ev.fn()
	case ev.waiter.waiting():
		e.resume(ev.waiter.process)
	}
}
