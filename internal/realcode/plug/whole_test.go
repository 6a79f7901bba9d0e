package plug

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// looping is an autoscaler that calls runOnce every 10 s.
func looping(health http.Handler, runOnce func(Process)) Main {
	return func(_ context.Context, p Process) error {
		p.Started(nil, health)
		for {
			time.Sleep(10 * time.Second)
			if err := p.Iterate(func() { runOnce(p) }); err != nil {
				return err
			}
		}
	}
}

func listNodes(p Process) error {
	resp, err := (&http.Client{Transport: p.Kubernetes}).Get(p.KubernetesURL + "/api/v1/nodes")
	if err == nil {
		resp.Body.Close()
	}
	return err
}

func TestARolloutStartsANewProcessAndCutsTheOldOneOff(t *testing.T) {
	var started []Process
	var late []error
	var mu sync.Mutex
	r := NewWholeRunner(t, func(ctx context.Context, p Process) error {
		mu.Lock()
		started = append(started, p)
		mu.Unlock()
		assert.NoError(t, listNodes(p))
		<-ctx.Done()
		mu.Lock()
		defer mu.Unlock()
		late = append(late, listNodes(p))
		return nil
	})
	s := parse(t, "events: [{at: 1m, do: restart, samePod: true}, {at: 2m, do: setBounds, min: 2, max: 5}]")
	s.Autoscaler.Flags = map[string]string{"scan-interval": "20s", "kubeconfig": "elsewhere"}
	h := mustRun(t, r, s)
	require.Len(t, started, 3)
	assert.Equal(t, started[0].Name, started[1].Name)
	assert.NotEqual(t, started[1].Name, started[2].Name)
	assert.Equal(t, []string{"2:5:a"}, started[2].NodeGroups)
	assert.Equal(t, []string{"--scan-interval=20s"}, started[0].Flags)
	assert.Equal(t, []error{context.Canceled, context.Canceled, context.Canceled}, []error{
		errors.Unwrap(late[0]), errors.Unwrap(late[1]), errors.Unwrap(late[2]),
	})
	assert.Len(t, h.Exits, 2)
}

func TestAnEndedProcessCannotLogInThroughItsSuccessor(t *testing.T) {
	var secrets []string
	var statuses []int
	mustRun(t, NewWholeRunner(t, func(ctx context.Context, p Process) error {
		var config struct{ AADClientSecret string }
		assert.NoError(t, json.Unmarshal(p.Config, &config))
		secrets = append(secrets, config.AADClientSecret)
		for _, secret := range secrets {
			form := strings.NewReader("grant_type=client_credentials&client_secret=" + secret)
			resp, err := (&http.Client{Transport: p.Transport}).Post(p.URL+"/adfs/oauth2/token", "", form)
			if assert.NoError(t, err) {
				statuses = append(statuses, resp.StatusCode)
				resp.Body.Close()
			}
		}
		<-ctx.Done()
		return nil
	}), parse(t, "events: [{at: 1m, do: restart}]"))
	assert.Equal(t, []int{http.StatusOK, http.StatusUnauthorized, http.StatusOK}, statuses)
}

func TestHowAWholeAutoscalerEnds(t *testing.T) {
	const outage = "faults: [{api: kubernetes, effect: refuse, until: 1m}]"
	unhealthy := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
	})
	for want, c := range map[history.ExitReason]struct {
		main     Main
		scenario string
	}{
		history.Crashed:          {main: func(context.Context, Process) error { return errors.New("no") }},
		history.Panicked:         {main: looping(nil, func(Process) { panic("no") })},
		history.KilledFailing:    {main: looping(unhealthy, func(Process) {})},
		history.APIServerMissing: {func(_ context.Context, p Process) error { return listNodes(p) }, outage},
		history.LostLease: {func(_ context.Context, p Process) error {
			p.Started(nil, nil)
			return listNodes(p)
		}, outage},
	} {
		h := mustRun(t, NewWholeRunner(t, c.main), parse(t, c.scenario))
		require.Greater(t, len(h.Exits), 1, "the kubelet restarts it")
		assert.Equal(t, want, h.Exits[0].Reason)
	}
}

func TestALeaseCanBeLostDuringASlowStart(t *testing.T) {
	h := mustRun(t, NewWholeRunner(t, func(_ context.Context, p Process) error {
		for listNodes(p) == nil {
			time.Sleep(time.Second)
		}
		return nil
	}), parse(t, "faults: [{api: kubernetes, effect: refuse, from: 30s, until: 1m}]"))
	assert.Equal(t, history.LostLease, h.Exits[0].Reason)
}

func TestAMutexThatIsHeldAcrossAWait(t *testing.T) {
	r := NewWholeRunner(t, func(ctx context.Context, p Process) error {
		var mu sync.Mutex
		for range 2 {
			go func() {
				mu.Lock()
				defer mu.Unlock()
				time.Sleep(time.Minute)
			}()
		}
		return looping(nil, func(Process) {})(ctx, p)
	})
	if mutexesIdle {
		assert.Empty(t, mustRun(t, r, parse(t, "")).Exits)
		return
	}
	err := frozen(t, r, "")
	assert.Contains(t, err.Why, "-tags idlemutex")
	assert.Regexp(t, `^goroutine \d+ \[sync.Mutex.Lock`, err.Stacks)
}

func TestTheClockNeverGoesBack(t *testing.T) {
	last := time.Now()
	r := NewWholeRunner(t, looping(nil, func(Process) {
		assert.True(t, time.Now().After(last), "%v follows %v", time.Now(), last)
		last = time.Now()
	}))
	mustRun(t, r, parse(t, ""))
	mustRun(t, r, parse(t, ""))
}

func TestARequestAtItsDeadlineFails(t *testing.T) {
	mustRun(t, NewWholeRunner(t, looping(nil, func(p Process) {
		ctx := dueNow{context.Background()}
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, p.KubernetesURL+"/api/v1/nodes", nil)
		require.NoError(t, err)
		_, err = p.Kubernetes.RoundTrip(req) //nolint:bodyclose // there is none
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})), parse(t, ""))
}

// dueNow is a context whose timer is about to fire.
type dueNow struct{ context.Context }

func (dueNow) Deadline() (time.Time, bool) { return time.Now(), true }

func TestAReadAfterADeleteIsNoSubtraction(t *testing.T) {
	accepted := history.Call{API: history.DeleteInstances, IDs: []int32{0}}
	lost := history.Call{API: history.DeleteInstances, IDs: []int32{0}, Outcome: history.LostReply}
	for name, c := range map[string]struct {
		calls          []history.Call
		answered       bool
		capacity, size int // the size was 9, and then that capacity was read
		want           history.SizeReason
	}{
		"one is taken off":               {[]history.Call{accepted}, false, 9, 8, history.SizeAfterDelete},
		"as Azure does too":              {[]history.Call{accepted}, false, 8, 8, history.SizeAfterDelete},
		"two at one instant":             {[]history.Call{accepted, accepted}, false, 7, 7, history.SizeAfterDelete},
		"a read, and then one":           {[]history.Call{accepted}, false, 5, 4, history.SizeAfterDelete},
		"a lost reply is taken off":      {[]history.Call{lost}, false, 9, 8, history.SizeAfterDelete},
		"a read long after":              {[]history.Call{accepted}, true, 8, 8, history.SizeRead},
		"a read at the same instant":     {[]history.Call{accepted, accepted}, false, 4, 4, history.SizeRead},
		"a read after two lost replies":  {[]history.Call{lost, lost}, false, 7, 7, history.SizeRead},
		"a wrong read long after":        {[]history.Call{accepted}, true, 8, 0, history.SizeRead},
		"a subtraction on success, late": {[]history.Call{accepted}, true, 9, 8, history.SizeAfterDelete},
	} {
		h := history.New(sim.New(1))
		h.Pools = make([]history.Pool, 1)
		h.Sample(0).Capacity = int32(c.capacity)
		log := &sizeLog{history: h, pools: []poolLog{{size: 9}}, answered: func(*history.Call) bool { return c.answered }}
		log.noteRead(history.ListScaleSets, history.NoPool, azureapi.Reply{})
		h.Sample(0).Capacity = int32(c.size) // which explains nothing, unless it is read
		for _, call := range c.calls {
			call.By = history.Autoscaler
			h.AddCall(call)
		}
		log.note(func(int) int { return c.size })
		assert.Equal(t, c.want, h.Sizes[0].Reason, name)
	}
}

func TestTheSizeOnWhichAnAutoscalerPanicsIsSeen(t *testing.T) {
	h := mustRun(t, NewWholeRunner(t, func(_ context.Context, p Process) error {
		var size atomic.Int64
		size.Store(3)
		p.Started(func(string) int { return int(size.Load()) }, nil)
		time.Sleep(time.Minute)
		size.Store(2)
		panic("no")
	}), parse(t, ""))
	assert.Equal(t, []int{3, 2, history.NoSize}, []int{h.Sizes[0].To, h.Sizes[1].To, h.Sizes[2].To})
}

// A real GET of a scale set may have no time limit.
func TestAHangingReadBlindsForAsLongAsItsProcessWaits(t *testing.T) {
	e := sim.New(1)
	h, hangs := history.New(e), azureapi.Reply{Delay: sim.Never}
	alive, end := context.WithCancel(t.Context())
	impatient := recordWaits(alive, e, h, history.GetScaleSet, 0, hangs, false)
	recordWaits(alive, e, h, history.GetScaleSet, 0, hangs, false)
	e.RunUntil(time.Minute)
	impatient.giveUp(h)
	e.RunUntil(10 * time.Minute)
	end()
	e.RunUntil(time.Hour)
	assert.Equal(t, []time.Duration{time.Minute, 10*time.Minute + time.Second},
		[]time.Duration{h.Spans[0].Until, h.Spans[1].Until})
}

func TestRealCodeIsNotBlamedForASpreadThatNoPoolCanServe(t *testing.T) {
	broken := func(zones string) []scenarios.Invariant {
		s, err := scenarios.Parse("", []byte(`
duration: 1h
pools: [{name: a, max: 9, vms: 1, zones: `+zones+`}, {name: b, max: 1, vms: 1, zones: [2], taints: ["b=b:NoSchedule"]}]
workloads: [{replicas: 3, cpu: 3, spreadZones: true}]
`))
		require.NoError(t, err)
		verdict := check.Judge(s, mustRun(t, NewWholeRunner(t, looping(nil, func(Process) {})), s))
		return verdict.Broken()
	}
	assert.Empty(t, broken("[1]"))
	assert.Equal(t, []scenarios.Invariant{scenarios.PodsGetNodes}, broken("[1, 2]"))
}

func TestALoopWithNoPauseLetsTheClockMove(t *testing.T) {
	h := mustRun(t, NewWholeRunner(t, func(_ context.Context, p Process) error {
		p.Started(nil, nil)
		for p.Iterate(func() {}) == nil {
		}
		return nil
	}), parse(t, ""))
	require.NotEmpty(t, h.Spans)
	assert.Equal(t, history.Spinning, h.Spans[0].Kind)
}

func TestAWholeAutoscalerIsNotToldOfParkedVMs(t *testing.T) {
	s, err := scenarios.Builtin("aks-starts-refused")
	require.NoError(t, err)
	_, err = NewWholeRunner(t, looping(nil, func(Process) {})).Run(s)
	assert.ErrorContains(t, err, "Deallocate")
}
