package sim

import (
	"slices"
	"time"
)

// A Signal is a flag that processes can wait for. Its zero value is not raised.
// It must not be copied once one has waited.
type Signal struct {
	raised  bool
	waiters []waiter
	first   [1]waiter // room for the only one that most have
}

// Raised reports whether the signal is raised.
func (s *Signal) Raised() bool { return s.raised }

// Raise raises the signal and wakes all who wait for it, later in this instant.
func (s *Signal) Raise(e *Engine) {
	s.raised = true
	for _, w := range s.waiters {
		if w.waiting() {
			e.wake(w, e.now)
		}
	}
	s.waiters = s.waiters[:0]
}

// Clear lowers the signal.
func (s *Signal) Clear() { s.raised = false }

// Wait makes the running process wait until the signal is raised or the
// deadline comes, and reports whether it is raised.
func (s *Signal) Wait(e *Engine, deadline time.Duration) bool {
	w := e.waiter()
	if s.raised || deadline <= e.now || e.skipTo(deadline) {
		return s.raised
	}
	// A process that timed out is still listed.
	if n := len(s.waiters); n > 0 && !s.waiters[n-1].waiting() {
		s.waiters = s.waiters[:n-1]
	}
	if s.waiters == nil {
		s.waiters = s.first[:0]
	}
	s.waiters = append(s.waiters, w)
	if deadline < Never {
		e.wake(w, deadline)
	}
	e.park()
	return s.raised
}

// A Mutex is a lock that a process can hold while it waits. Those who want it
// get it in the order in which they asked. Its zero value is unlocked. Share it
// only within one Group: a killed process may never unlock it.
type Mutex struct {
	held    bool
	waiters []waiter
	// With [Luck] it can be as unfair as Go's: a running process may take it before the waiter
	// that was woken for it, which then waits again at the head of the line.
	woken bool
}

// Held reports whether a process holds the mutex. One that is not going to wait
// need not take a mutex that is free.
func (m *Mutex) Held() bool { return m.held }

// Lock makes the running process wait until it holds the mutex.
func (m *Mutex) Lock(e *Engine) {
	if e.Yield(); m.held {
		m.wait(e)
	}
	m.held = true
}

func (m *Mutex) wait(e *Engine) {
	m.waiters = append(m.waiters, e.waiter())
	for e.park(); m.woken; e.park() {
		if m.woken = false; !m.held {
			return
		}
		m.waiters = slices.Insert(m.waiters, 0, e.waiter())
	}
}

// Unlock hands the mutex to the process that has waited longest, if any.
func (m *Mutex) Unlock(e *Engine) {
	if len(m.waiters) == 0 || m.woken {
		m.held = false
		return
	}
	if e.runsOn() {
		m.held, m.woken = false, true
	}
	e.wake(m.waiters[0], e.now)
	m.waiters = m.waiters[1:]
}
