package kube

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// The back-off of client-go's cache.Reflector.
const (
	firstBackoff   = 800 * time.Millisecond
	longestBackoff = 30 * time.Second
	backoffMemory  = 2 * time.Minute
)

// recentlyMarked is how long a pod's mark is news to upstream's loop.UnschedulablePodObserver.
const recentlyMarked = 10 * time.Second

// informers are a client's caches of nodes and of pods. While one is connected
// the view shows the cluster itself; a cut swaps in a copy. Pods that are bound
// to a node are part of that node here, and so catch up with it.
type informers struct {
	options       kubeapi.Informers
	watching      bool
	view          kubeapi.View
	nodes, pods   informer
	random        sim.Rand
	staleness     history.Ref
	synced        sim.Signal
	unschedulable sim.Signal
	burst         bool
}

type informer struct {
	frozen      bool
	backoff     time.Duration
	lastBackoff time.Duration
}

func (c *client) View() kubeapi.View         { return c.view }
func (c *client) Synced() *sim.Signal        { return &c.synced }
func (c *client) Unschedulable() *sim.Signal { return &c.unschedulable }
func (c *client) Burst() bool                { return c.burst }
func (c *client) Staleness() history.Ref     { return c.staleness }

func (c *client) Watch(options kubeapi.Informers) {
	c.options, c.watching = options, true
	c.random = c.cluster.engine.OwnRand("informer", c.link.name)
	if c.link.up.Raised() {
		c.view = kubeapi.View{Pools: c.cluster.pools, Pending: &c.cluster.pending, Workloads: c.cluster.statuses}
		c.synced.Raise(c.cluster.engine)
		return
	}
	c.view = kubeapi.View{
		Pools: make([]kubeapi.NodePool, len(c.cluster.pools)), Pending: &kubeapi.PendingPods{},
		Workloads: make([]kubeapi.WorkloadStatus, len(c.cluster.statuses)),
	}
	c.freeze()
}

func (c *client) podsMarked(n int32) {
	if n > 0 && c.watching && !c.pods.frozen {
		c.burst = n > 1 && !c.merges()
		c.unschedulable.Raise(c.cluster.engine)
	}
}

func (c *client) ObserveRecent() {
	if !c.merges() {
		c.unschedulable.Clear()
	}
	c.observeSince(-StartAge)
}

func (c *client) ListsInOrder() bool { return c.merges() }

func (c *client) merges() bool { return c.cluster.scenario.Kubernetes.WakeUps == scenarios.Merged }

// observeSince tells of the recent pods that were marked from that instant on. The scheduler
// marks a pod in the second in which it is made.
func (c *client) observeSince(since time.Duration) {
	if c.merges() {
		return
	}
	since = max(since, c.cluster.engine.Now()-recentlyMarked)
	var n int32
	for _, cohort := range c.cluster.pending.Cohorts {
		if cohort.Unschedulable && cohort.Created >= since {
			n += cohort.Count
		}
	}
	c.podsMarked(n)
}

// freeze leaves the caches as they are now, until each informer is back.
func (c *client) freeze() {
	if !c.watching {
		return
	}
	if h := c.cluster.history; c.staleness.Table == history.None {
		c.staleness = h.OpenSpan(history.StaleView, history.NoPool, c.link.latest)
		h.Spans[c.staleness.Index].Client = c.link.name
	}
	if !c.nodes.frozen {
		c.view.Pools = slices.Clone(c.view.Pools)
		for i := range c.view.Pools {
			c.view.Pools[i].Nodes = slices.Clone(c.view.Pools[i].Nodes)
		}
		c.reconnect(&c.nodes, func() { c.view.Pools = c.cluster.pools })
	}
	if !c.pods.frozen {
		c.view.Pending = &kubeapi.PendingPods{
			Revision: c.view.Pending.Revision, Cohorts: slices.Clone(c.view.Pending.Cohorts),
		}
		c.view.Workloads = slices.Clone(c.view.Workloads)
		cut := c.cluster.engine.Now()
		c.reconnect(&c.pods, func() {
			c.view.Pending, c.view.Workloads = &c.cluster.pending, c.cluster.statuses
			c.observeSince(cut)
		})
	}
}

// reconnect tries to watch again until that works, and then calls catchUp.
func (c *client) reconnect(inf *informer, catchUp func()) {
	e := c.cluster.engine
	inf.frozen = true
	c.processes.Go(tick.Startup, func() {
		for c.Read(sim.Never) != nil {
			// A watch that met only resets counts as closed, and is opened again at once.
			if c.link.effect() != scenarios.Reset || !c.synced.Raised() {
				e.Sleep(c.backOff(inf))
			}
		}
		inf.frozen = false
		catchUp()
		if !c.nodes.frozen && !c.pods.frozen {
			c.cluster.history.CloseSpan(&c.staleness)
			c.synced.Raise(e)
		}
	})
}

func (c *client) backOff(inf *informer) time.Duration {
	if c.options.FixedRetry {
		return time.Second
	}
	now := c.cluster.engine.Now()
	if inf.backoff == 0 || now-inf.lastBackoff > backoffMemory {
		inf.backoff = firstBackoff
	} else {
		inf.backoff = min(2*inf.backoff, longestBackoff)
	}
	inf.lastBackoff = now
	return c.random.Between(inf.backoff, 2*inf.backoff)
}
