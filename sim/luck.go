package sim

import (
	"math"
	"time"
)

// Luck decides what a real program leaves to chance: its jitter, the order of a map, and which of its
// goroutines runs first. It has a seed for each stretch of a run, so that one moment can go another way
// while the others stay as they were. A seed of 0, or none, keeps the fixed choices of a run without luck.
type Luck []uint64

// LuckStretch is how long one seed of a Luck holds.
const LuckStretch = 10 * time.Second

// luckyStream is the stream of one stretch.
type luckyStream struct {
	Rand
	until time.Duration
	// oneCore has each process run on until it has to wait, as goroutines mostly do. Too many tosses
	// would have to agree for that.
	oneCore bool
}

// lucky returns the stream of the present stretch, or nil if its choices are fixed.
func (e *Engine) lucky() *Rand {
	if e.Luck == nil {
		return nil
	}
	stretch := e.now / LuckStretch
	if int(stretch) >= len(e.Luck) || e.Luck[stretch] == 0 {
		return nil
	}
	if e.now >= e.luck.until {
		e.luck.source.Seed(e.Luck[stretch], 0)
		e.luck.until, e.luck.oneCore = (stretch+1)*LuckStretch, e.luck.Int64N(2) == 0
	}
	return &e.luck.Rand
}

// Lucky reports whether luck makes the choices of this moment.
func (e *Engine) Lucky() bool { return e.lucky() != nil }

// Fork returns a stream that luck begins, for choices that must come out the same later on. It is nil
// unless the moment is lucky.
func (e *Engine) Fork() *Rand {
	r := e.lucky()
	if r == nil {
		return nil
	}
	fork := new(Rand)
	fork.source.Seed(r.source.Uint64(), 0)
	return fork
}

// runsOn reports whether, by luck, the running process gets on before one that it has woken.
func (e *Engine) runsOn() bool {
	r := e.lucky()
	return r != nil && (e.luck.oneCore || r.Int64N(2) == 0)
}

// Shuffle is for a list that the real program takes from a map. Without luck it does nothing.
func Shuffle[T any](e *Engine, list []T) {
	if r := e.lucky(); r != nil {
		for i := 1; i < len(list); i++ {
			j := r.Int64N(int64(i + 1))
			list[i], list[j] = list[j], list[i]
		}
	}
}

// Yield marks a place at which a goroutine can be overtaken. With luck, what else is due in this
// instant may run first.
func (e *Engine) Yield() {
	for e.Luck != nil && e.Next() == e.now && e.Lucky() && !e.runsOn() {
		e.queue.push(e.now, math.MaxUint8, event{waiter: e.waiter()})
		e.park()
	}
}
