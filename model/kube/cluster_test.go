package kube

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

func newCluster(t *testing.T, text string) *Cluster {
	t.Helper()
	s, err := scenarios.Parse("", []byte("duration: 1h\n"+text))
	require.NoError(t, err)
	e := sim.New(1)
	t.Cleanup(e.Close)
	h := history.New(e)
	h.Pools, h.Faults = make([]history.Pool, len(s.Pools)), make([]history.Fault, len(s.Faults))
	return New(e, h, s)
}

// pass lets time pass, to the end of a second.
func (c *Cluster) pass(d time.Duration) { c.engine.RunUntil(tick.End(c.engine.Now() + d)) }

// layout returns each node's number of the workload's pods, over all pools.
func (c *Cluster) layout(workload int32) (counts []int32) {
	for _, pool := range c.pools {
		for i := range pool.Nodes {
			counts = append(counts, kubeapi.CountOf(pool.Nodes[i].Pods, workload))
		}
	}
	return counts
}

func TestPodsFillTheFirstNodesThatTheyMayUse(t *testing.T) {
	c := newCluster(t, `
pools: [{name: a, max: 9, vms: 2, maxPods: 5}, {name: b, max: 9, vms: 2}]
workloads:
  - {name: slots, replicas: 7}
  - {name: memory, replicas: 5, memory: 6Gi, pools: [b]}
  - {name: cpu, replicas: 3, cpu: 2}`)
	assert.Equal(t, []int32{5, 2, 0, 0}, c.layout(0))
	assert.Equal(t, []int32{0, 0, 2, 2}, c.layout(1))
	assert.Equal(t, []int32{0, 2, 1, 0}, c.layout(2))
	assert.EqualValues(t, 0, c.history.Sample(0).PendingPods)
	assert.EqualValues(t, 1, c.history.Sample(1).PendingPods)
}

func TestTheRemovalOfAnUnreadyNodeShowsInItsRevision(t *testing.T) {
	c := newCluster(t, "pools: [{max: 99, vms: 40}]")
	c.SetReady(0, []int32{39}, 0, false, history.Ref{})
	before := c.pools[0].Revisions
	c.Remove(0, []int32{39}, history.Ref{})
	assert.Greater(t, c.pools[0].Revisions.Of(39), before.Of(39))
}

func TestFewerReplicasAreTakenOneAtATimeFromTheFullestNode(t *testing.T) {
	for replicas := range 12 {
		c := newCluster(t, "pools: [{max: 9, vms: 4}]\nworkloads: [{replicas: 14, cpu: 900m}]")
		want := c.layout(0)
		for range 14 - replicas {
			last := 0
			for i, n := range want {
				if n == slices.Max(want) {
					last = i
				}
			}
			want[last]--
		}
		c.Scale(0, replicas, history.Ref{})
		assert.Equal(t, want, c.layout(0), "down to %d", replicas)
	}
}

func TestTheNewestPendingPodsGoFirstAndTheOldestArePlacedFirst(t *testing.T) {
	c := newCluster(t, "pools: [{max: 9, vms: 1}]\nworkloads: [{replicas: 1, cpu: 3}]")
	for _, replicas := range []int{3, 5, 4} {
		c.pass(time.Minute)
		c.Scale(0, replicas, history.Ref{})
	}
	c.Register(0, 1, kubeapi.NoZone)
	c.pass(time.Minute)
	c.Finish()
	var since []time.Duration
	for _, w := range c.history.Waits {
		since = append(since, w.Since)
	}
	assert.Equal(t, []time.Duration{2 * time.Minute, time.Minute, time.Minute, 2 * time.Minute}, since)
}

func TestRemoveTakesOnlyTheNamedNodesAndTheirPodsStartANewWait(t *testing.T) {
	c := newCluster(t, "pools: [{max: 9, vms: 5}]\nworkloads: [{replicas: 6, cpu: 3}]")
	c.Remove(0, []int32{1, 3, 7}, history.Ref{})
	var ids []int32
	for _, n := range c.pools[0].Nodes {
		ids = append(ids, n.ID)
	}
	assert.Equal(t, []int32{0, 2, 4}, ids)
	assert.Equal(t, []kubeapi.Cohort{{Pods: kubeapi.Pods{Count: 1}, Created: -StartAge}, {Pods: kubeapi.Pods{Count: 2}}}, c.pending.Cohorts)
}

func TestPodsStayOnANotReadyNodeForTheirToleration(t *testing.T) {
	c := newCluster(t, "pools: [{max: 9, vms: 2}]\nworkloads: [{replicas: 1, cpu: 3}]")
	api := c.Connect("test", c.engine.NewGroup())
	ready := func() int {
		_, ready := api.Replicas(0)
		return ready
	}
	setReady := func(ready bool) { c.SetReady(0, []int32{0}, 0, ready, history.Ref{}) }

	setReady(false)
	c.pass(4 * time.Minute)
	assert.Zero(t, ready())
	setReady(true)
	assert.Equal(t, 1, ready())
	setReady(false)
	c.pass(5*time.Minute - time.Second)
	assert.Equal(t, []int32{1, 0}, c.layout(0), "the time starts anew")
	c.pass(time.Second)
	assert.Equal(t, []int32{0, 1}, c.layout(0))
	assert.Equal(t, 1, ready())
}

func TestANotReadyNodeIsBusyUntilItsVMStops(t *testing.T) {
	c := newCluster(t, "pools: [{max: 9, vms: 2}]\nworkloads: [{replicas: 2, cpu: 3}]")
	both := []int32{0, 1}
	c.SetReady(0, both, 0, false, history.Ref{})
	c.Stop(0, both[:1], history.Ref{})
	nodes, pods := c.Busy(0, both)
	assert.Equal(t, []int{1, 1}, []int{nodes, pods})

	c.Remove(0, both, history.Ref{})
	assert.EqualValues(t, 2, c.workloads[0].pending, "the pods of a node that is gone do not wait")
	assert.Zero(t, c.workloads[0].unready)
}

func TestAnEvictedPodHoldsItsRoomWhileItTerminates(t *testing.T) {
	c := newCluster(t, "pools: [{max: 9, vms: 2}]\nworkloads: [{replicas: 1, cpu: 3, terminationTime: 1m}]")
	api := c.Connect("test", c.engine.NewGroup())
	require.NoError(t, api.SetTaint(0, 0, kubeapi.ToBeDeleted, true))
	require.NoError(t, api.Evict(0, 0, kubeapi.Eviction{Priorities: kubeapi.EveryPriority, Grace: 20 * time.Second}, history.Ref{}))
	podsLeft := func() int {
		n, err := api.PodsOn(0, 0, kubeapi.EveryPriority)
		require.NoError(t, err)
		return n
	}
	c.pass(19 * time.Second)
	assert.Equal(t, []int32{0, 1}, c.layout(0), "its replacement does not wait")
	assert.Equal(t, 1, podsLeft())
	c.pass(time.Second)
	assert.Zero(t, podsLeft(), "the grace period cuts it short")
	assert.ErrorIs(t, api.SetTaint(0, 7, kubeapi.ToBeDeleted, true), kubeapi.ErrNotFound)
}

func TestACutFreezesOnlyThatClientsView(t *testing.T) {
	c := newCluster(t, "pools: [{max: 9, vms: 1}]\nfaults: [{api: kubernetes, effect: reset, from: 10s, until: 1m}]")
	watch := func(name string) kubeapi.Client {
		api := c.Connect(name, c.engine.NewGroup())
		api.Watch(kubeapi.Informers{})
		return api
	}
	nodes := func(api kubeapi.Client) int { return len(api.View().Pools[0].Nodes) }
	cut, other := watch(scenarios.AutoscalerClient), watch("other")
	c.pass(20 * time.Second)
	c.Register(0, 1, kubeapi.NoZone)
	assert.Equal(t, 1, nodes(cut))
	assert.True(t, cut.Synced().Raised(), "stale, but synced")
	assert.ErrorIs(t, cut.Write(sim.Never), kubeapi.ErrUnreachable)
	assert.Equal(t, 2, nodes(other))

	cut.(*client).processes.Kill()
	restarted := watch(scenarios.AutoscalerClient)
	assert.Zero(t, nodes(restarted))
	assert.False(t, restarted.Synced().Raised())
	c.pass(2 * time.Minute)
	assert.Equal(t, 2, nodes(restarted))
	assert.True(t, restarted.Synced().Raised())
	assert.Equal(t, 1, c.history.Faults[0].Fired)
	for _, span := range c.history.Spans {
		assert.Less(t, span.Until, sim.Never, "no stale view outlives its client")
	}
}

func TestAClientThatStartsInACutBacksOffAndWaitsForBothLists(t *testing.T) {
	var longest time.Duration
	for until := 2 * time.Minute; until < 4*time.Minute; until += 10 * time.Second {
		c := newCluster(t, "pools: [{max: 9, vms: 1}]\nworkloads: [{replicas: 2, cpu: 3}]\nfaults: [{api: kubernetes, effect: reset, until: "+until.String()+"}]")
		c.pass(time.Second)
		api := c.Connect(scenarios.AutoscalerClient, c.engine.NewGroup())
		api.Watch(kubeapi.Informers{})
		for !api.Synced().Raised() {
			require.Less(t, c.engine.Next(), sim.Never)
			c.engine.Step()
		}
		assert.Len(t, api.View().Pools[0].Nodes, 1)
		assert.Len(t, api.View().Pending.Cohorts, 1)
		longest = max(longest, c.engine.Now()-until)
	}
	assert.Greater(t, longest, 20*time.Second)
}
