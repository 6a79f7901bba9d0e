package sim

import (
	"iter"
	"time"
)

// A Group is a set of processes that die together, like the goroutines of one
// program.
type Group struct {
	engine *Engine
	dead   bool
}

// NewGroup returns a group with no process.
func (e *Engine) NewGroup() *Group { return &Group{engine: e} }

// Go starts fn as a process, which may wait, later in this instant. It always
// wakes in the given phase.
func (g *Group) Go(phase Phase, fn func()) { g.GoAt(g.engine.now, phase, fn) }

// GoAt is Go at a later instant. It is cheaper than a process that sleeps first.
func (g *Group) GoAt(at time.Duration, phase Phase, fn func()) {
	e := g.engine
	e.queue.push(max(at, e.now), phase, event{fn: fn, group: g})
}

// Kill ends every process of the group where it waits, and keeps new ones from
// starting. Their deferred calls run, and must not wait. Called by one of
// those processes, Kill does not return.
func (g *Group) Kill() {
	e := g.engine
	g.dead = true
	caller := e.running
	for _, p := range e.processes {
		if p.group == g && p != caller {
			e.resume(p)
		}
	}
	if caller != nil && caller.group == g {
		panic(killed{})
	}
}

// killed unwinds the stack of a process.
type killed struct{}

// A process is a coroutine. Once its function returns it waits to be given
// another, since making a coroutine costs more than most functions do.
type process struct {
	group *Group // nil while idle
	fn    func()
	phase Phase
	turn  uint32 // counts its wake-ups, so that a second one for the same wait is ignored

	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool
}

// A waiter is one wait of one process.
type waiter struct {
	process *process
	turn    uint32
}

func (w waiter) waiting() bool { return w.process.turn == w.turn }

func (e *Engine) start(g *Group, fn func()) {
	if g.dead {
		return
	}
	var p *process
	if n := len(e.idle); n > 0 {
		p, e.idle = e.idle[n-1], e.idle[:n-1]
	} else {
		p = e.newProcess()
	}
	p.group, p.fn, p.phase = g, fn, e.phase
	e.resume(p)
}

func (e *Engine) newProcess() *process {
	p := &process{}
	p.next, p.stop = iter.Pull(func(yield func(struct{}) bool) {
		p.yield = yield
		growStack(0)
		for {
			p.run()
			p.group, p.fn = nil, nil
			e.idle = append(e.idle, p)
			if !yield(struct{}{}) {
				return
			}
		}
	})
	e.processes = append(e.processes, p)
	return p
}

// growStack gives a new coroutine the stack that it will need, while that has
// few frames to copy. Growing it step by step, deep inside a call, is a third of
// the time of a short run.
//
//go:noinline
func growStack(i int) byte {
	var frame [5 << 10]byte
	return frame[i]
}

func (p *process) run() {
	defer func() {
		if r := recover(); r != nil && r != (killed{}) {
			panic(r)
		}
	}()
	p.fn()
}

func (e *Engine) resume(p *process) {
	caller := e.running
	e.running = p
	p.turn++
	p.next()
	e.running = caller
}

// waiter names the wait that the running process is about to begin.
func (e *Engine) waiter() waiter {
	if e.running == nil {
		panic("sim: only a process can wait")
	}
	return waiter{e.running, e.running.turn}
}

func (e *Engine) wake(w waiter, at time.Duration) {
	e.queue.push(at, w.process.phase, event{waiter: w})
}

// park hands control back to the engine until the running process is woken.
func (e *Engine) park() {
	p := e.running
	if !p.yield(struct{}{}) || p.group.dead {
		panic(killed{})
	}
}

// skipTo moves the clock to at if nothing else happens until then, which
// spares the running process the way through the queue.
func (e *Engine) skipTo(at time.Duration) bool {
	if at > e.limit || e.Next() <= at {
		return false
	}
	e.now = at
	return true
}

// Sleep makes the running process wait for d. If d is not positive it returns
// at once, and nothing else runs meanwhile.
func (e *Engine) Sleep(d time.Duration) {
	if d <= 0 {
		return
	}
	w, at := e.waiter(), e.now+min(d, Never-e.now)
	if !e.skipTo(at) {
		e.wake(w, at)
		e.park()
	}
}
