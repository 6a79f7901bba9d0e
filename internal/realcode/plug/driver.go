package plug

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

// maxTurns is how many turns the provider may take in a row before it counts as
// spinning. It is enough for a list of each of several thousand pools.
const maxTurns = 20_000

// A driver keeps the engine in step with the bubble's clock, and lends it to the
// provider's goroutines.
type driver struct {
	engine *sim.Engine
	origin time.Time
	// reached is the latest instant, for the watchdog outside the bubble.
	reached *atomic.Int64
	// spinning says that the provider took maxTurns, and gets no more.
	spinning bool
	// wake interrupts the driver's sleep.
	wake chan struct{}

	// mu guards turns, and what each liveProvider shares with the provider's goroutines.
	mu    sync.Mutex
	turns []turn
}

// A turn is one use of the engine by a goroutine of the provider.
type turn struct {
	watcher int // 0 for any other goroutine
	use     func()
	done    chan struct{}
}

// drive runs the engine up to and including the instant end. Whenever the
// provider has become active by itself, it calls servePending as an event.
func (d *driver) drive(end time.Duration, servePending func()) {
	for !d.spinning {
		next := d.engine.Next()
		switch now := time.Since(d.origin); {
		case next <= now:
			d.engine.Step()
		case now >= end:
			return
		case d.sleep(min(next, end) - now):
			d.engine.At(time.Since(d.origin), tick.Watcher, servePending)
		}
	}
}

// sleep waits for the duration or until the provider wakes the driver, and reports whether it did.
func (d *driver) sleep(duration time.Duration) (woken bool) {
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-d.wake:
		woken = true
	}
	synctest.Wait() // for whatever else falls on this instant
	d.reached.Store(int64(time.Since(d.origin)))
	return d.clearWake() || woken
}

// wakeUp tells the driver that a goroutine of the provider wants something.
func (d *driver) wakeUp() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

func (d *driver) clearWake() bool {
	select {
	case <-d.wake:
		return true
	default:
		return false
	}
}

// takeTurn has the engine call use, unless ctx has ended by then, and waits for it.
func (d *driver) takeTurn(ctx context.Context, use func()) error {
	var err error
	t := turn{done: make(chan struct{}), use: func() {
		if err = ctx.Err(); err == nil {
			use()
		}
	}}
	if s := spanOf(ctx); s != nil {
		t.watcher = s.watcher
	}
	d.mu.Lock()
	d.turns = append(d.turns, t)
	d.mu.Unlock()
	d.wakeUp()
	select {
	case <-t.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// settle lets the provider run until it waits for nothing but time. It calls look
// before each turn and after the last, while every goroutine is blocked.
func (d *driver) settle(look func()) {
	for range maxTurns {
		synctest.Wait()
		d.clearWake()
		look()
		t, ok := d.nextTurn()
		if !ok {
			return
		}
		t.use()
		close(t.done)
	}
	d.spinning = true
}

// nextTurn takes the turn of the oldest watcher: goroutines that woke together
// asked in no fixed order.
func (d *driver) nextTurn() (turn, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.turns) == 0 {
		return turn{}, false
	}
	slices.SortStableFunc(d.turns, func(a, b turn) int { return cmp.Compare(a.watcher, b.watcher) })
	t := d.turns[0]
	d.turns = d.turns[1:]
	return t, true
}
