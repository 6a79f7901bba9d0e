package sim

import "time"

// An event calls fn, starts fn as a process of group, or wakes waiter.
type event struct {
	fn     func()
	group  *Group
	waiter waiter
}

// A ticket is an event's place in the order.
type ticket struct {
	at    time.Duration
	order uint64 // the phase in the top byte, then a sequence number
	slot  int32  // where the event is kept
}

const phaseShift = 56

func (t ticket) phase() Phase { return Phase(t.order >> phaseShift) }

func (t ticket) before(other ticket) bool {
	return t.at < other.at || t.at == other.at && t.order < other.order
}

// queue is a binary heap of tickets, which are cheaper to move than the events.
// container/heap would allocate for each.
type queue struct {
	heap   []ticket
	events []event
	free   []int32 // the unused slots of events
	pushed uint64
}

func newQueue() queue {
	const usual = 48
	return queue{heap: make([]ticket, 0, usual), events: make([]event, 0, usual), free: make([]int32, 0, usual)}
}

// next returns the instant of the first event, or Never.
func (q *queue) next() time.Duration {
	if len(q.heap) == 0 {
		return Never
	}
	return q.heap[0].at
}

func (q *queue) push(at time.Duration, phase Phase, ev event) {
	q.pushed++
	t := ticket{at, uint64(phase)<<phaseShift | q.pushed, int32(len(q.events))}
	if n := len(q.free); n > 0 {
		t.slot, q.free = q.free[n-1], q.free[:n-1]
		q.events[t.slot] = ev
	} else {
		q.events = append(q.events, ev)
	}
	q.heap = append(q.heap, t)
	heap, i := q.heap, len(q.heap)-1
	for i > 0 && t.before(heap[(i-1)/2]) {
		heap[i] = heap[(i-1)/2]
		i = (i - 1) / 2
	}
	heap[i] = t
}

// pop takes out the first event. It is good until the next push.
func (q *queue) pop() (ticket, *event) {
	heap, n := q.heap, len(q.heap)-1
	first, last := heap[0], heap[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(last) {
			break
		}
		heap[i] = heap[child]
		i = child
	}
	heap[i] = last
	q.heap, q.free = heap[:n], append(q.free, first.slot)
	return first, &q.events[first.slot]
}
