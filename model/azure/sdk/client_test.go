package sdk

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/azure"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

const s = time.Second

// A bench is one client before a pool of three VMs. It keeps a log of each request
// that reaches Azure, as "list@4", and of how each call ends, as "500 Code@44".
type bench struct {
	azureapi.Client
	engine  *sim.Engine
	history *history.History
	cloud   *azure.Cloud
	counted [5]int
	log     []string
}

// A setup is the conditions of a case.
type setup struct {
	azure  func(*scenarios.Azure)
	config map[string]string
	faults []scenarios.Fault
	// longest takes the longest pause before each retry, and not the shortest.
	longest bool
}

// run plays the script as a process, and returns the bench after two hours.
func (c setup) run(t *testing.T, name string, edit func(*release.Settings), script func(*bench)) *bench {
	settings, err := release.Resolve(name, nil, c.config, nil)
	require.NoError(t, err)
	if edit != nil {
		edit(settings)
	}
	sc := scenarios.New()
	sc.Pools, sc.Faults, sc.Azure.PutRetryAfter = []scenarios.Pool{scenarios.NewPool("a")}, c.faults, 0
	sc.Pools[0].VMs = 3
	if c.azure != nil {
		c.azure(&sc.Azure)
	}
	b := &bench{engine: sim.New(1)}
	defer b.engine.Close()
	b.history = history.New(b.engine)
	b.history.Pools, b.history.Faults = make([]history.Pool, 1), make([]history.Fault, len(sc.Faults))
	b.cloud = azure.New(b.engine, b.history, sc, azure.ScaleSets, nobody{})
	env := cloudprovider.Env{Engine: b.engine, History: b.history, Settings: settings}
	b.Client = NewWithJitter(env, b.cloud, sc, func(lo, hi time.Duration) time.Duration {
		if c.longest {
			return hi
		}
		return lo
	})
	b.engine.NewGroup().Go(tick.Loop, func() { script(b) })
	for b.engine.Next() < 2*time.Hour {
		b.engine.Step()
		b.noteRequests()
	}
	return b
}

func (b *bench) noteRequests() {
	r := b.history.Reads
	for i, n := range [...]int{len(b.history.Calls), r.ListScaleSets, r.ListVMs, r.Polls, r.GetScaleSet} {
		for ; b.counted[i] < n; b.counted[i]++ {
			b.note([...]string{"write", "list", "vms", "poll", "get"}[i])
		}
	}
}

func (b *bench) note(what string) {
	b.log = append(b.log, fmt.Sprintf("%s@%g", what, b.engine.Now().Round(time.Millisecond).Seconds()))
}

func (b *bench) done(err error) {
	b.noteRequests()
	var failure *azureapi.Failure
	if errors.As(err, &failure) {
		b.note(fmt.Sprintf("%d %s", failure.Status, failure.Code))
	} else {
		b.note("ok")
	}
}

// String shortens a long log to its first two and last two entries.
func (b *bench) String() string {
	if n := len(b.log); n > 16 {
		return fmt.Sprintf("%s, %d more, %s", strings.Join(b.log[:2], ", "), n-4, strings.Join(b.log[n-2:], ", "))
	}
	return strings.Join(b.log, ", ")
}

func (b *bench) sleepUntil(at time.Duration) { b.engine.Sleep(at - b.engine.Now()) }

func (b *bench) list()    { _, err := b.ListScaleSets(); b.done(err) }
func (b *bench) get()     { _, err := b.GetScaleSet(0); b.done(err) }
func (b *bench) listVMs() { _, err := b.ListVMs(0); b.done(err) }
func (b *bench) put()     { b.await(b.SetCapacity(0, 4, 0, history.Ref{})) }
func (b *bench) delete() {
	r := azureapi.Removal{IDs: []int32{2}, Deadline: b.engine.Now() + azureapi.CallTimeout}
	b.await(b.DeleteInstances(r, false))
}

func (b *bench) await(op azureapi.Operation, err error) {
	if err == nil {
		_, err = b.Wait(op, b.engine.Now()+30*time.Minute)
	}
	b.done(err)
}

type nobody struct{}

func (nobody) Booted(int, int32)                   {}
func (nobody) Stopped(int, []int32, history.Ref)   {}
func (nobody) Removed(int, []int32, history.Ref)   {}
func (nobody) Busy(int, []int32) (nodes, pods int) { return 0, 0 }
func (nobody) HasNode(int, int32) bool             { return true }
func (nobody) Accepted(history.Ref)                {}

// always is a setup with one fault that has no end.
func always(api scenarios.API, effect scenarios.Effect) setup {
	return setup{faults: []scenarios.Fault{scenarios.NewFault(api, effect)}}
}

// refused is a setup in which so many calls get the status, or all of them.
func refused(api scenarios.API, times, status int, retryAfter time.Duration) setup {
	c := always(api, scenarios.Reject)
	c.faults[0].Times, c.faults[0].Status, c.faults[0].RetryAfter = times, &status, retryAfter
	return c
}

func TestTheInstantClient(t *testing.T) {
	slowly := func(a *scenarios.Azure) { a.CallTime = scenarios.Exactly(4 * s) }
	for name, c := range map[string]struct {
		setup
		script func(*bench)
		want   string
	}{
		"reports the end at once":  {setup{}, (*bench).put, "write@0, ok@90"},
		"lands half-way":           {setup{azure: slowly}, (*bench).list, "list@2, ok@4"},
		"hands a failure on":       {always(scenarios.SetCapacity, scenarios.Fail), (*bench).put, "write@0, 0 AllocationFailed@90"},
		"hands status 0 on":        {refused(scenarios.ListVMs, 0, 0, 0), (*bench).listVMs, "vms@0, 0 ConnectionReset@0"},
		"gives up at the deadline": {always(scenarios.DeleteInstances, scenarios.Hang), (*bench).delete, "write@0, 0 PollingTimeout@1800"},
		"gives up on a list":       {always(scenarios.ListVMs, scenarios.Hang), (*bench).listVMs, "vms@0, 0 Timeout@180"},
		"never polls":              {always(scenarios.Poll, scenarios.Reject), (*bench).delete, "write@0, ok@60"},
		"is not locked out": {
			refused(scenarios.ListScaleSets, 1, 429, 600*s), func(b *bench) { b.list(); b.list() },
			"list@0, 429 TooManyRequests@0, list@0, ok@0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			other := c.azure
			c.azure = func(a *scenarios.Azure) {
				if a.Client = scenarios.Instant; other != nil {
					other(a)
				}
			}
			assert.Equal(t, c.want, c.run(t, "1.36.1", nil, c.script).String())
		})
	}
}

func TestAWriteThatOutlastsItsCallHasLostItsReply(t *testing.T) {
	c := setup{azure: func(a *scenarios.Azure) { a.CallTime = scenarios.Exactly(200 * s) }}
	b := c.run(t, "1.28.6", nil, (*bench).put)
	assert.Equal(t, "write@100, 0 Timeout@180", b.String())
	assert.Equal(t, history.LostReply, b.history.Calls[0].Outcome)
	assert.Equal(t, 4, b.cloud.Peek(0).Capacity)
}

func TestAWaitReturnsTheETagOfAPut(t *testing.T) {
	for _, client := range []scenarios.Client{scenarios.Instant, scenarios.SDK} {
		var etag azureapi.ETag
		setup{azure: func(a *scenarios.Azure) { a.Client = client }}.run(t, "1.36.1", nil, func(b *bench) {
			op, _ := b.SetCapacity(0, 4, 1, history.Ref{})
			etag, _ = b.Wait(op, sim.Never)
		})
		assert.Equal(t, azureapi.ETag(2), etag, client)
	}
}

func TestAnIdleCallAllocatesNothing(t *testing.T) {
	b := setup{}.run(t, "1.36.1", nil, (*bench).list)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_, _ = b.ListScaleSets()
		_, _ = b.ListVMs(0)
	}))
}
