package sim

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// log notes what happened when.
type log struct {
	*Engine
	lines []string
}

func newLog(t *testing.T) *log {
	l := &log{Engine: New(1)}
	t.Cleanup(l.Close)
	return l
}

func (l *log) note(what string) { l.lines = append(l.lines, fmt.Sprint(l.Now(), " ", what)) }

func (l *log) noting(what string) func() { return func() { l.note(what) } }

func TestEventsRunByTimeThenPhaseThenOrder(t *testing.T) {
	l := newLog(t)
	l.At(2*time.Second, 0, l.noting("later"))
	l.At(time.Second, 1, l.noting("second"))
	l.At(time.Second, 1, l.noting("third"))
	l.At(time.Second, 0, func() {
		l.note("first")
		l.At(0, 2, l.noting("the past is now"))
	})
	l.RunUntil(time.Second)
	assert.Equal(t, []string{"1s first", "1s second", "1s third", "1s the past is now"}, l.lines)
	assert.Equal(t, 2*time.Second, l.Next())

	l.RunUntil(time.Minute)
	assert.Equal(t, time.Minute, l.Now())
	assert.Equal(t, Never, l.Next())
}

func TestManyEventsComeOutSorted(t *testing.T) {
	e := New(1)
	r := e.Rand("times")
	var got []time.Duration
	for range 1000 {
		e.At(r.Between(0, 100), 0, func() { got = append(got, e.Now()) })
	}
	e.RunUntil(100)
	assert.Len(t, got, 1000)
	assert.True(t, slices.IsSorted(got))
}

func TestASleeperNeverOvertakesAnEventOrTheEnd(t *testing.T) {
	l := newLog(t)
	l.NewGroup().Go(1, func() {
		for {
			l.Sleep(time.Second)
			l.note("woke")
		}
	})
	l.At(2*time.Second, 0, l.noting("event"))
	l.RunUntil(3500 * time.Millisecond)
	assert.Equal(t, []string{"1s woke", "2s event", "2s woke", "3s woke"}, l.lines)

	l.Step()
	assert.Equal(t, 4*time.Second, l.Now(), "a step is one event")
}

func TestASignalWakesOnceOrTimesOut(t *testing.T) {
	l := newLog(t)
	var s Signal
	g := l.NewGroup()
	for _, deadline := range []time.Duration{time.Second, 5 * time.Second} {
		g.Go(0, func() {
			l.note(fmt.Sprint(s.Wait(l.Engine, deadline)))
			l.Sleep(time.Minute)
			l.note("slept")
		})
	}
	l.At(2*time.Second, 0, func() { s.Raise(l.Engine) })
	l.RunUntil(time.Hour)
	assert.Equal(t, []string{"1s false", "2s true", "1m1s slept", "1m2s slept"}, l.lines)
}

func TestAMutexIsHeldAcrossWaitsAndServesInOrder(t *testing.T) {
	l := newLog(t)
	var m Mutex
	g := l.NewGroup()
	for _, name := range []string{"a", "b", "c"} {
		g.Go(0, func() {
			m.Lock(l.Engine)
			defer m.Unlock(l.Engine)
			l.note(name)
			l.Sleep(time.Second)
		})
	}
	l.RunUntil(time.Minute)
	assert.Equal(t, []string{"0s a", "1s b", "2s c"}, l.lines)
	assert.False(t, m.Held())
}

func TestKillEndsAGroupAndNoOther(t *testing.T) {
	l := newLog(t)
	doomed, other := l.NewGroup(), l.NewGroup()
	doomed.Go(0, func() {
		defer l.note("unwound")
		l.Sleep(time.Minute)
		l.note("woke after its death")
	})
	doomed.GoAt(time.Minute, 0, l.noting("started after its death"))
	doomed.GoAt(time.Second, 0, func() {
		doomed.Kill()
		l.note("Kill returned")
	})
	// This one takes over a dead process's coroutine, whose old wake-up is still queued.
	other.GoAt(2*time.Second, 0, func() {
		l.Sleep(2 * time.Minute)
		l.note("lives")
	})
	other.GoAt(2*time.Second, 0, func() { l.Sleep(Never) })
	l.RunUntil(time.Hour)
	assert.Equal(t, []string{"1s unwound", "2m2s lives"}, l.lines)
}

func TestCloseLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	e := New(1)
	for i := range 100 {
		e.NewGroup().Go(0, func() { e.Sleep(time.Duration(i) * time.Second) })
	}
	e.RunUntil(time.Minute)
	assert.Greater(t, runtime.NumGoroutine(), before)
	e.Close()
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}

func TestAPanicInAProcessReachesTheCaller(t *testing.T) {
	e := New(1)
	e.NewGroup().Go(0, func() { panic("broken") })
	assert.PanicsWithValue(t, "broken", func() { e.RunUntil(0) })
	assert.Panics(t, func() { New(1).Sleep(time.Second) }, "only a process can wait")
}

func TestStreamsArePinnedAndIndependent(t *testing.T) {
	draw := func(seed uint64, names ...string) [3]int64 {
		r := New(seed).Rand(names...)
		return [3]int64{r.Int64N(1000), r.Int64N(1000), r.Int64N(1000)}
	}
	assert.Equal(t, [3]int64{416, 403, 577}, draw(1, "a", "b"))
	assert.NotEqual(t, draw(1, "a", "b"), draw(2, "a", "b"))
	assert.NotEqual(t, draw(1, "a", "b"), draw(1, "ab"))

	r := New(1).Rand()
	seen := map[time.Duration]bool{}
	for range 100 {
		seen[r.Between(3, 5)] = true
	}
	assert.Equal(t, map[time.Duration]bool{3: true, 4: true, 5: true}, seen)
}

func TestResetLeavesNothingOfTheLastRun(t *testing.T) {
	l := newLog(t)
	l.NewGroup().Go(0, func() {
		defer l.note("unwound")
		l.Sleep(time.Hour)
	})
	l.At(time.Hour, 0, l.noting("the last run's event"))
	l.RunUntil(time.Minute)
	l.Reset(7)
	l.NewGroup().GoAt(time.Second, 0, l.noting("anew"))
	l.RunUntil(2 * time.Hour)
	assert.Equal(t, []string{"1m0s unwound", "1s anew"}, l.lines)
	assert.Equal(t, New(7).Rand("a"), l.Rand("a"))
	assert.Len(t, l.processes, 1)
}
