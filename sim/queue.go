package sim

import "time"

// An event calls fn, starts fn as a process of group, or wakes waiter.
type event struct {
	at     time.Duration
	order  uint64 // the phase in the top byte, then a sequence number
	fn     func()
	group  *Group
	waiter waiter
}

const phaseShift = 56

func (ev *event) phase() Phase { return Phase(ev.order >> phaseShift) }

func (ev *event) before(other *event) bool {
	return ev.at < other.at || ev.at == other.at && ev.order < other.order
}

// queue is a binary heap. container/heap would allocate for every event.
type queue struct {
	events []event
	pushed uint64
}

func (q *queue) push(phase Phase, ev event) {
	q.pushed++
	ev.order = uint64(phase)<<phaseShift | q.pushed
	q.events = append(q.events, ev)
	i := len(q.events) - 1
	for i > 0 {
		parent := (i - 1) / 2
		if !ev.before(&q.events[parent]) {
			break
		}
		q.events[i] = q.events[parent]
		i = parent
	}
	q.events[i] = ev
}

func (q *queue) pop() event {
	n := len(q.events) - 1
	first, last := q.events[0], q.events[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && q.events[child+1].before(&q.events[child]) {
			child++
		}
		if !q.events[child].before(&last) {
			break
		}
		q.events[i] = q.events[child]
		i = child
	}
	q.events[i] = last
	q.events[n] = event{}
	q.events = q.events[:n]
	return first
}
