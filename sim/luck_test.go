package sim

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// ordersOf returns the orders in which three processes end what they began together, with and without luck.
func ordersOf(t *testing.T, act func(l *log, m *Mutex, name string)) (fixed string, lucky map[string]bool) {
	run := func(luck Luck) string {
		l := newLog(t)
		l.Luck = luck
		var m Mutex
		g := l.NewGroup()
		for phase, name := range []string{"a", "b", "c"} {
			g.Go(Phase(phase), func() { act(l, &m, name) })
		}
		l.RunUntil(time.Minute)
		assert.False(t, m.Held())
		return strings.Join(l.lines, ", ")
	}
	lucky = map[string]bool{}
	for seed := range uint64(200) {
		lucky[run(Luck{seed + 1})] = true
	}
	assert.Equal(t, run(nil), run(Luck{0, 7}), "a seed holds only for its stretch")
	return run(nil), lucky
}

func TestWithLuckProcessesOfOneInstantRunInAnyOrder(t *testing.T) {
	fixed, lucky := ordersOf(t, func(l *log, _ *Mutex, name string) {
		l.Yield()
		l.note(name)
	})
	assert.Equal(t, "0s a, 0s b, 0s c", fixed)
	assert.Len(t, lucky, 6)
}

func TestWithLuckAMutexIsUnfairButStillExcludes(t *testing.T) {
	fixed, lucky := ordersOf(t, func(l *log, m *Mutex, name string) {
		for range 2 {
			m.Lock(l.Engine)
			l.note(name)
			l.Sleep(time.Second)
			m.Unlock(l.Engine)
		}
	})
	assert.Equal(t, "0s a, 1s b, 2s c, 3s a, 4s b, 5s c", fixed)
	assert.Contains(t, lucky, "0s a, 1s a, 2s b, 3s c, 4s b, 5s c")
	for order := range lucky {
		assert.Regexp(t, `^0s ., 1s ., 2s ., 3s ., 4s ., 5s .$`, order)
	}
}

func TestLuckChangesOnlyOwnStreams(t *testing.T) {
	draws := func(luck Luck) (world, own, ownLater int64) {
		e := New(1)
		e.Luck = luck
		w, o := e.Rand("world"), e.OwnRand("own")
		world, own = w.Int64N(1<<60), o.Int64N(1<<60)
		e.RunUntil(LuckStretch)
		return world, own, o.Int64N(1 << 60)
	}
	world, own, _ := draws(nil)
	luckyWorld, luckyOwn, later := draws(Luck{1, 5})
	_, otherOwn, otherLater := draws(Luck{2, 5})
	assert.Equal(t, world, luckyWorld)
	assert.NotContains(t, []int64{own, otherOwn}, luckyOwn)
	assert.Equal(t, later, otherLater, "one stretch does not disturb the next")
}
