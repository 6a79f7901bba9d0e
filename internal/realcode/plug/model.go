package plug

import (
	"math/rand"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/vmss"
	"github.com/azscalesim/azscalesim/model/azure/sdk"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// RunModel replays the scenario on our model of its release, under the conditions
// that Runner.Run gives a provider, so that the two can be compared: the client is an
// SDK, its retries draw the jitter that the real one draws, and no two calls overlap.
func RunModel(s *scenarios.Scenario) (*history.History, error) {
	s = s.Clone()
	s.Azure.Client = scenarios.SDK
	source := rand.New(rand.NewSource(int64(s.Seed)))
	jitter := func(lo, hi time.Duration) time.Duration { return lo + time.Duration(source.Float64()*float64(hi-lo)) }
	return replay.Run(s, replay.Options{Controller: func(w *replay.World) replay.Controller {
		return w.StartModel(func(env cloudprovider.Env) (cloudprovider.Provider, error) {
			g := &gate{engine: env.Engine}
			provider, err := vmss.Start(env, gatedClient{sdk.NewWithJitter(env, w.Cloud, s, jitter), g})
			return gatedProvider{provider, g}, err
		})
	}})
}

// A gate does to the model what a liveProvider does: calls go one at a time,
// and a watcher is held at its end until the provider is idle.
type gate struct {
	engine   *sim.Engine
	queue    sim.Mutex
	progress sim.Signal
	occupied int // calls of the provider, and of its client
	watchers int
	held     []int // ascending
}

func (g *gate) await(condition func() bool) {
	for !condition() {
		g.progress.Clear()
		g.progress.Wait(g.engine, sim.Never)
	}
}

// occupy marks the provider as busy until the result is called.
func (g *gate) occupy() (done func()) {
	g.occupied++
	return func() {
		g.occupied--
		g.progress.Raise(g.engine)
	}
}

// call waits for a call's turn, which lasts until the result is called.
func (g *gate) call() (done func()) {
	g.queue.Lock(g.engine)
	g.await(func() bool { return g.occupied == 0 && len(g.held) == 0 })
	release := g.occupy()
	return func() {
		release()
		g.queue.Unlock(g.engine)
	}
}

type gatedProvider struct {
	provider cloudprovider.Provider
	*gate
}

func (p gatedProvider) Refresh() error {
	defer p.call()()
	return p.provider.Refresh()
}

func (p gatedProvider) Group(pool int) cloudprovider.Group {
	return gatedGroup{p.provider.Group(pool), p.gate}
}

type gatedGroup struct {
	cloudprovider.Group
	*gate
}

func (g gatedGroup) TargetSize() (int, error) {
	defer g.call()()
	return g.Group.TargetSize()
}

func (g gatedGroup) IncreaseSize(delta int, cause history.Ref) error {
	defer g.call()()
	return g.Group.IncreaseSize(delta, cause)
}

func (g gatedGroup) DecreaseTargetSize(delta int, cause history.Ref) error {
	defer g.call()()
	return g.Group.DecreaseTargetSize(delta, cause)
}

func (g gatedGroup) DeleteNodes(d cloudprovider.Deletion) error {
	defer g.call()()
	return g.Group.DeleteNodes(d)
}

func (g gatedGroup) Nodes() ([]cloudprovider.Instance, error) {
	defer g.call()()
	return g.Group.Nodes()
}

type gatedClient struct {
	client azureapi.Client
	*gate
}

func (c gatedClient) ListScaleSets() ([]azureapi.ScaleSet, error) {
	defer c.occupy()()
	return c.client.ListScaleSets()
}

func (c gatedClient) GetScaleSet(pool int) (azureapi.ScaleSet, error) {
	defer c.occupy()()
	return c.client.GetScaleSet(pool)
}

func (c gatedClient) ListVMs(pool int) ([]azureapi.VM, error) {
	defer c.occupy()()
	return c.client.ListVMs(pool)
}

func (c gatedClient) SetCapacity(pool, capacity int, ifMatch azureapi.ETag, cause history.Ref) (azureapi.Operation, error) {
	defer c.occupy()()
	return c.client.SetCapacity(pool, capacity, ifMatch, cause)
}

func (c gatedClient) DeleteInstances(r azureapi.Removal, force bool) (azureapi.Operation, error) {
	defer c.occupy()()
	return c.client.DeleteInstances(r, force)
}

func (c gatedClient) Deallocate(r azureapi.Removal) (azureapi.Operation, error) {
	defer c.occupy()()
	return c.client.Deallocate(r)
}

func (c gatedClient) Start(pool int, ids []int32, cause history.Ref) (azureapi.Operation, error) {
	defer c.occupy()()
	return c.client.Start(pool, ids, cause)
}

func (c gatedClient) Wait(op azureapi.Operation, deadline time.Duration) (azureapi.ETag, error) {
	c.watchers++
	watcher := c.watchers
	c.engine.Sleep(offsetOf(watcher))
	etag, err := c.client.Wait(op, deadline)

	c.held = append(c.held, watcher)
	slices.Sort(c.held)
	c.await(func() bool { return c.occupied == 0 && c.held[0] == watcher })
	c.held = c.held[1:]
	c.progress.Raise(c.engine)
	return etag, err
}
