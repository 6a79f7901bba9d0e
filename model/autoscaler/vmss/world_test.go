package vmss_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/autoscaler/vmss"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

type config map[string]string

type cleaner interface {
	require.TestingT
	Cleanup(func())
}

func settings(t require.TestingT, name string, c config, patches ...string) *release.Settings {
	s, err := release.Resolve(name, nil, c, patches)
	require.NoError(t, err)
	return s
}

// world is a provider over a fake Azure. Its methods without a pool are about pool 0.
type world struct {
	*fakeAzure
	t        cleaner
	env      cloudprovider.Env
	provider cloudprovider.Provider
	crashed  bool
}

// newWorld has one pool of five VMs, with a min of 2 and a max of 20.
func newWorld(t cleaner, s *release.Settings) *world {
	engine := sim.New(1)
	t.Cleanup(engine.Close)
	w := &world{
		t: t, fakeAzure: &fakeAzure{engine: engine, history: history.New(engine), failures: map[history.API][]error{}},
	}
	w.env = cloudprovider.Env{Engine: engine, History: w.history, Settings: s, Crash: func(pool int, cause history.Ref) {
		w.crashed = true
		w.history.AddExit(history.Exit{Entry: history.Because(pool, cause), Reason: history.Panicked})
		w.env.Processes.Kill()
	}}
	w.addPool(5)
	return w
}

func (w *world) addPool(vms int) {
	pool := len(w.sets)
	w.env.Pools = append(w.env.Pools, cloudprovider.Pool{Name: fmt.Sprint("pool", pool), Min: 2, Max: max(20, vms)})
	w.history.Pools = append(w.history.Pools, history.Pool{})
	w.sets, w.vms = append(w.sets, azureapi.ScaleSet{}), append(w.vms, nil)
	w.resize(pool, vms)
}

func (w *world) spot() *world {
	w.env.Pools[0].Spot = true
	return w
}

// tryStart starts a new life of the provider.
func (w *world) tryStart() error {
	if w.env.Processes != nil {
		w.env.Processes.Kill()
	}
	w.env.Processes, w.crashed = w.engine.NewGroup(), false
	return w.do(func() (err error) {
		w.provider, err = vmss.Start(w.env, w.fakeAzure)
		return err
	})
}

func (w *world) start() *world {
	require.NoError(w.t, w.tryStart())
	w.log = nil
	return w
}

// A request is one call of the provider, in a process of its own.
type request struct {
	done bool
	at   time.Duration // when it returned
	err  error
}

func (w *world) spawn(at time.Duration, fn func() error) *request {
	r := &request{}
	w.env.Processes.GoAt(at, tick.Loop, func() {
		r.err = fn()
		r.done, r.at = true, w.engine.Now()
	})
	return r
}

// do makes a request now, and runs until it returns.
func (w *world) do(fn func() error) error {
	r := w.spawn(w.engine.Now(), fn)
	for !r.done && w.engine.Next() != sim.Never {
		w.engine.Step()
	}
	require.True(w.t, r.done || w.crashed, "the request never returned")
	w.wait(0)
	return r.err
}

func (w *world) must(fn func() error) { require.NoError(w.t, w.do(fn)) }

func (w *world) wait(d time.Duration) { w.engine.RunUntil(w.engine.Now() + d) }

func (w *world) group() cloudprovider.Group { return w.provider.Group(0) }

func (w *world) refresh() error { return w.provider.Refresh() }

func (w *world) readSize() error {
	_, err := w.group().TargetSize()
	return err
}

func (w *world) readNodes() error {
	_, err := w.group().Nodes()
	return err
}

func (w *world) increase(delta int) func() error {
	return func() error { return w.group().IncreaseSize(delta, w.history.AddDecision(history.Decision{})) }
}

func (w *world) remove(ids ...int32) func() error {
	return func() error { return w.group().DeleteNodes(cloudprovider.Deletion{IDs: ids}) }
}

// finish ends the i-th operation. A delete that succeeds takes its VMs away.
func (w *world) finish(i int, err error) {
	require.Less(w.t, i, len(w.ops), "no such operation")
	op := w.ops[i]
	if err == nil && op.ids != nil {
		w.vms[op.pool] = slices.DeleteFunc(slices.Clone(w.vms[op.pool]), func(vm azureapi.VM) bool {
			return slices.Contains(op.ids, vm.ID)
		})
		w.resize(op.pool, len(w.vms[op.pool]))
	}
	op.err = err
	op.ended.Raise(w.engine)
	w.wait(0)
}

func (w *world) nodes() (list []cloudprovider.Instance) {
	w.must(func() (err error) {
		list, err = w.group().Nodes()
		return err
	})
	return list
}

func (w *world) lastSize() history.SizeChange { return w.history.Sizes[w.history.Size(0).Index] }

func (w *world) curSize() int { return w.lastSize().To }

// calls returns the calls that began since it was last asked.
func (w *world) calls() string {
	text := strings.Join(w.log, ", ")
	w.log = nil
	return text
}

// fakeAzure answers each call after callTime. Its operations end when a test says so.
type fakeAzure struct {
	azureapi.Client // nil: Deallocate mode has its cases in package replay

	engine   *sim.Engine
	history  *history.History
	callTime time.Duration
	failures map[history.API][]error // for the next calls

	sets   []azureapi.ScaleSet
	vms    [][]azureapi.VM
	nextID int32
	ops    []*fakeOperation

	log      []string
	quiet    bool                                   // keeps no log
	observer func(api history.API, pool int) func() // is told of a call, and returns what to tell of its end
}

type fakeOperation struct {
	pool  int
	ids   []int32
	ended sim.Signal
	err   error
}

func (a *fakeAzure) fail(api history.API, times int, f azureapi.Failure) {
	for range times {
		a.failures[api] = append(a.failures[api], &f)
	}
}

func (a *fakeAzure) resize(pool, capacity int) {
	vms := slices.Clone(a.vms[pool])
	for ; len(vms) < capacity; a.nextID++ {
		vms = append(vms, azureapi.VM{ID: a.nextID, Provisioning: azureapi.Succeeded, Power: azureapi.Running})
	}
	a.vms[pool] = vms[:max(capacity, 0)]
	a.sets[pool].Capacity = capacity
	a.sets[pool].ETag++
}

func (a *fakeAzure) call(api history.API, pool int) (err error) {
	if !a.quiet {
		a.log = append(a.log, fmt.Sprint(a.engine.Now(), " ", api))
	}
	if a.observer != nil {
		defer a.observer(api, pool)()
	}
	if next := a.failures[api]; len(next) > 0 {
		err, a.failures[api] = next[0], next[1:]
	}
	a.engine.Sleep(a.callTime)
	return err
}

func (a *fakeAzure) ListScaleSets() ([]azureapi.ScaleSet, error) {
	return a.sets, a.call(history.ListScaleSets, history.NoPool)
}

func (a *fakeAzure) GetScaleSet(pool int) (azureapi.ScaleSet, error) {
	err := a.call(history.GetScaleSet, pool)
	set := a.sets[pool]
	set.Missing = false
	return set, err
}

func (a *fakeAzure) ListVMs(pool int) ([]azureapi.VM, error) {
	err := a.call(history.ListVMs, pool)
	return a.vms[pool], err
}

func (a *fakeAzure) SetCapacity(pool, capacity int, ifMatch azureapi.ETag, cause history.Ref) (azureapi.Operation, error) {
	if err := a.call(history.SetCapacity, pool); err != nil {
		return azureapi.Operation{}, err
	}
	if ifMatch != 0 && ifMatch != a.sets[pool].ETag {
		return azureapi.Operation{}, &azureapi.Failure{Status: 412}
	}
	a.resize(pool, capacity)
	return a.begin(history.Call{Entry: history.Because(pool, cause), API: history.SetCapacity, Capacity: capacity}), nil
}

func (a *fakeAzure) DeleteInstances(r azureapi.Removal, _ bool) (azureapi.Operation, error) {
	if err := a.call(history.DeleteInstances, r.Pool); err != nil {
		return azureapi.Operation{}, err
	}
	return a.begin(history.Call{Entry: history.Because(r.Pool, r.Cause), API: history.DeleteInstances, IDs: r.IDs}), nil
}

func (a *fakeAzure) begin(c history.Call) azureapi.Operation {
	a.ops = append(a.ops, &fakeOperation{pool: c.Pool, ids: c.IDs})
	return azureapi.Operation{ID: len(a.ops) - 1, Call: a.history.AddCall(c)}
}

func (a *fakeAzure) Wait(op azureapi.Operation, deadline time.Duration) (azureapi.ETag, error) {
	o := a.ops[op.ID]
	if !o.ended.Wait(a.engine, deadline) {
		return 0, &azureapi.Failure{Code: azureapi.CodePollingTimeout}
	}
	return a.sets[o.pool].ETag, o.err
}

var errConflict = &azureapi.Failure{Code: "Conflict"}
