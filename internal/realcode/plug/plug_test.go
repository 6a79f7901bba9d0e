package plug

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
)

const (
	// With this a PUT goes out at 20s, and its watcher sees it end at 1m50s.
	scaleUp = "events: [{at: 13s, do: scale, replicas: 3}]\n"
	// With this the toy holds its mutex from 1m40s to 2m40s.
	slowRead = "faults: [{api: getScaleSet, effect: slow, after: 1m, from: 1m35s, times: 1}]\n"
)

func TestAWatcherIsHeldWhileACallHoldsTheMutex(t *testing.T) {
	var watched []time.Duration
	r := toys(t, func(p *toy) { p.watched = &watched })
	mustRun(t, r, parse(t, scaleUp))
	h := mustRun(t, r, parse(t, scaleUp+slowRead))
	assert.Equal(t, []time.Duration{110 * time.Second, 160 * time.Second}, watched)
	assert.True(t, slices.ContainsFunc(h.Spans, func(s history.Span) bool {
		return s.Kind == history.Blind && s.Until-s.At == time.Minute
	}))
}

func TestACallMayWaitForItsOwnOperation(t *testing.T) {
	var watched []time.Duration
	mustRun(t, toys(t, func(p *toy) { p.inline, p.watched = true, &watched }), parse(t, scaleUp))
	assert.Equal(t, []time.Duration{110 * time.Second}, watched)
}

func frozen(t *testing.T, r *Runner, scenario string) *FrozenError {
	_, err := r.Run(parse(t, scenario))
	var frozen *FrozenError
	require.ErrorAs(t, err, &frozen)
	return frozen
}

func TestAWaitForAMutexIsReportedWithTheStacks(t *testing.T) {
	if mutexesIdle {
		t.Skip("the clock runs on in this build")
	}
	err := frozen(t, toys(t, func(p *toy) { p.noSpans = true }), scaleUp+slowRead)
	assert.Equal(t, 110*time.Second, err.At.Truncate(time.Second))
	assert.Contains(t, err.Error(), "waits for a mutex")
	assert.Regexp(t, `^goroutine \d+ \[sync.Mutex.Lock`, err.Stacks)
	assert.Contains(t, err.Stacks, "(*toy).watch")
	assert.Contains(t, err.Stacks, "(*toy).read")

	// The frozen run is no obstacle to the next.
	assert.Len(t, mustRun(t, toys(t, func(*toy) {}), parse(t, scaleUp)).Calls, 1)
}

func TestAWaitForTheWorldOutsideIsReported(t *testing.T) {
	outside := make(chan struct{})
	r := toys(t, func(p *toy) { p.onRefresh = func() { <-outside } })
	r.patience = 300 * time.Millisecond
	assert.Contains(t, frozen(t, r, "").Why, "outside the simulation")
}

func TestRequestsWithNoPauseAreReported(t *testing.T) {
	err := frozen(t, toys(t, func(p *toy) {
		p.onRefresh = func() {
			for {
				if _, err := p.send(context.Background(), "GET", toySet, "", nil); err != nil {
					return
				}
			}
		}
	}), "")
	assert.Contains(t, err.Why, "no pause")
	assert.Contains(t, err.Stacks, "(*toy).Refresh")
}

func TestAGoroutineThatHelpsTheCollectorIsStillSeen(t *testing.T) {
	const waiter = "goroutine 7 [sync.Mutex.Lock, synctest bubble 2]:\nwaiter()"
	const holder = "goroutine 8 [GC assist wait]:\nholder()"
	dog := newWatchdog(time.Minute)
	dog.bubble = "2"
	dog.stacks(waiter + "\n\ngoroutine 8 [runnable, synctest bubble 2]:\nholder()")
	stacks, locked := dog.stacks(waiter + "\n\n" + holder + "\n\ngoroutine 9 [runnable]:\nstranger()")
	assert.Equal(t, waiter+"\n\n"+holder, stacks)
	assert.False(t, locked)
}

func TestARestartStartsTheProviderAnew(t *testing.T) {
	for _, at := range []string{"1m", "1m45s", "2m"} { // while idle, in a call, and with a watcher held
		var starts, watched []time.Duration
		h := mustRun(t, toys(t, func(p *toy) {
			p.watched, starts = &watched, append(starts, time.Since(epoch))
		}), parse(t, "events: [{at: 13s, do: scale, replicas: 3}, {at: "+at+", do: restart}]\n"+slowRead))
		require.Len(t, starts, 2, at)
		assert.GreaterOrEqual(t, starts[1], h.Exits[0].At)
		assert.Empty(t, watched, "the old watcher went on")
		assert.Len(t, h.Calls, 1)
		var sizes []int
		for _, c := range h.Sizes {
			sizes = append(sizes, c.To)
		}
		assert.Equal(t, []int{2, 3, -1, 3}, sizes)
	}
}

func TestAPanicIsACrashOfTheAutoscaler(t *testing.T) {
	starts := 0
	h := mustRun(t, toys(t, func(p *toy) {
		if starts++; starts == 1 {
			p.onRefresh = func() { panic("out of order") }
		}
	}), parse(t, scaleUp))
	require.Len(t, h.Exits, 1)
	assert.Equal(t, history.Panicked, h.Exits[0].Reason)
	assert.Len(t, h.Calls, 1, "the next process scales up")
}

func TestAFailedStartIsAnExit(t *testing.T) {
	h := mustRun(t, toys(t, func(*toy) {}), parse(t, "faults: [{api: listVMs, effect: reject, times: 1}]"))
	require.Len(t, h.Exits, 1)
	assert.Equal(t, history.ProviderFailed, h.Exits[0].Reason)
}

func TestACallThatNeverReturnsMeetsTheLivenessProbe(t *testing.T) {
	s := parse(t, "")
	s.Duration = 15 * time.Minute
	h := mustRun(t, toys(t, func(p *toy) { p.onRefresh = func() { select {} } }), s)
	require.NotEmpty(t, h.Exits)
	assert.Equal(t, history.KilledInactive, h.Exits[0].Reason)
}

func TestSizesNameTheirCauses(t *testing.T) {
	s := parse(t, `
events: [{at: 13s, do: scale, replicas: 3}, {at: 5m, do: scale, replicas: 2}]
faults: [{api: getScaleSet, effect: wrong, capacity: 7, from: 4m, times: 1}]`)
	s.Duration = 30 * time.Minute
	h := mustRun(t, toys(t, func(*toy) {}), s)
	type change struct {
		to     int
		reason history.SizeReason
		cause  history.Table
	}
	var got []change
	for _, c := range h.Sizes {
		got = append(got, change{c.To, c.Reason, c.Cause.Table})
	}
	assert.Equal(t, []change{
		{2, history.SizeRead, history.None}, {3, history.SizeAfterIncrease, history.Calls},
		{7, history.SizeRead, history.BadReads}, {3, history.SizeRead, history.None},
		{2, history.SizeAfterDelete, history.Calls}, {3, history.SizeRead, history.None}, {2, history.SizeRead, history.None},
	}, got)
	for _, c := range h.Calls {
		assert.Equal(t, history.Decisions, c.Cause.Table)
	}
}

func TestAListShowsTheStatesThatTheProviderChangesLater(t *testing.T) {
	own := []cloudprovider.Instance{{ID: 4, State: cloudprovider.Running}}
	l := list{slices.Values(own), slices.Clone(own)}
	own[0].State = cloudprovider.Deleting
	l.refreshAnswers()
	assert.Equal(t, own, l.instances)
}

func TestTheEnvironmentCannotOverrideTheConfig(t *testing.T) {
	t.Setenv("AZURE_TENANT_ID", "other")
	t.Run("within", func(t *testing.T) {
		NewRunner(t, nil)
		_, set := os.LookupEnv("AZURE_TENANT_ID")
		assert.False(t, set)
	})
	assert.Equal(t, "other", os.Getenv("AZURE_TENANT_ID"))
}

func TestErrorsFitOnALine(t *testing.T) {
	const rule = "\n--------------------\n"
	azcore := errors.New("PUT https://127.0.0.1:0/x" + rule + "RESPONSE 409: 409 Conflict\nERROR CODE: ScopeLocked" +
		rule + "{}")
	assert.EqualError(t, oneLine(azcore), "RESPONSE 409: 409 Conflict ERROR CODE: ScopeLocked")
	assert.ErrorIs(t, oneLine(fmt.Errorf("force: %w", errors.ErrUnsupported)), cloudprovider.ErrNotImplemented)
}
