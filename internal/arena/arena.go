// Package arena lets one replay after another use the same memory. A short
// replay spends much of its time on fresh memory, which no cache holds yet and
// which the collector has to take back.
package arena

import "reflect"

// maxSlabBytes bounds what an arena keeps of each type. A run that needs more
// gets the rest from the heap, where it can be collected while the run goes on.
const maxSlabBytes = 256 << 10

// Arena hands out memory until it is reset. A nil Arena takes all from the heap.
// It is not safe for concurrent use.
type Arena struct{ slabs []interface{ reset() } }

// Reset takes back all that the arena has handed out, which nobody may use again.
func (a *Arena) Reset() {
	for _, s := range a.slabs {
		s.reset()
	}
}

// Make is make([]T, length, capacity).
func Make[T any](a *Arena, length, capacity int) []T {
	if a == nil || capacity == 0 {
		return make([]T, length, capacity)
	}
	s := slabOf[T](a)
	s.wanted = min(s.wanted+capacity, s.limit)
	if capacity > len(s.items)-s.used {
		return make([]T, length, capacity)
	}
	s.used += capacity
	return s.items[s.used-capacity : s.used-capacity+length : s.used]
}

// Grow returns a copy of the slice that has the given capacity.
func Grow[T any](a *Arena, items []T, capacity int) []T {
	return append(Make[T](a, 0, capacity), items...)
}

// New is new(T).
func New[T any](a *Arena) *T { return &Make[T](a, 1, 1)[0] }

// slab is the arena's memory of one type. It grows to what the last run wanted.
type slab[T any] struct {
	items               []T
	used, wanted, limit int
}

func slabOf[T any](a *Arena) *slab[T] {
	for i, candidate := range a.slabs {
		if s, ok := candidate.(*slab[T]); ok {
			if i > 0 { // the most used move to the front
				a.slabs[i-1], a.slabs[i] = candidate, a.slabs[i-1]
			}
			return s
		}
	}
	s := &slab[T]{limit: maxSlabBytes / int(reflect.TypeFor[T]().Size())}
	a.slabs = append(a.slabs, s)
	return s
}

func (s *slab[T]) reset() {
	if s.wanted > len(s.items) {
		s.items = make([]T, s.wanted)
	} else {
		clear(s.items[:s.used])
	}
	s.used, s.wanted = 0, 0
}
