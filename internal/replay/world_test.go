package replay_test

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func file(t *testing.T, name string) *scenarios.Scenario {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".yaml")
	require.NoError(t, err)
	return parse(t, string(text))
}

func (r run) busyVMsLost() (n int) {
	for _, removal := range r.Removals {
		n += removal.Busy
	}
	return n
}

func TestNodesThatAreBrieflyNotReadyKeepTheirPods(t *testing.T) {
	s := file(t, "blip")
	r := replayOf(t, s)
	assert.Empty(t, r.Waits)
	assert.Empty(t, r.puts())

	s.Kubernetes.TolerationTime = 0
	assert.Equal(t, 14, replayOf(t, s).busyVMsLost())
}

// The times are those of the released 1.36.1 in this world.
func TestPodsLeaveANotReadyNodeAfterTheirToleration(t *testing.T) {
	r := replayOf(t, parse(t, `
duration: 25m
azure: {client: instant}
pools: [{min: 1, max: 10, vms: 4}]
workloads: [{replicas: 4, cpu: 3}]
events: [{at: 103s, do: notReady, ids: [3]}, {at: 603s, do: ready, ids: [3]}]`))
	assert.Zero(t, r.state("402s").PendingPods)
	assert.EqualValues(t, 1, r.state("403s").PendingPods)
	require.Len(t, r.Calls, 2)
	assert.Equal(t, at("413s"), r.puts()[0].At.Truncate(at("1s")))
	assert.Equal(t, at("1018s"), r.deletes()[0].At.Truncate(at("1s")))
	require.Len(t, r.Waits, 1)
	assert.Equal(t, history.NotReady, r.Inputs[r.Waits[0].Cause.Index].Kind)
}

func TestSpotVMsHaveAQuotaOfTheirOwn(t *testing.T) {
	s := file(t, "spot-quota")
	assert.EqualValues(t, 12, replayOf(t, s).state("5m").ReadyNodes)

	s.Azure.SpotQuotaCores = 40
	s.Events = append(s.Events, scenarios.Event{At: at("10m"), Do: scenarios.DoSetCapacity, Pool: "spot", Capacity: 11})
	r := replayOf(t, s)
	assert.EqualValues(t, 12, r.state("5m").ReadyNodes, "a full Spot quota does not hold regular VMs back")
	assert.Equal(t, history.SpotQuota, r.Calls[len(r.Calls)-1].Limit)
	barred := r.spans(history.Barred)
	require.Len(t, barred, 1)
	assert.Equal(t, 1, barred[0].Pool)
	assert.Equal(t, history.SpotQuota, barred[0].Limit)
}

func TestAnotherWriterDoesNotUseUpTheAutoscalersWrites(t *testing.T) {
	r := replayOf(t, parse(t, `
duration: 10m
azure: {throttling: {writes: {size: 1, every: 1h}}}
pools: [{max: 9, vms: 1}]
workloads: [{replicas: 1, cpu: 3}]
events:
  - {at: 1s, do: setCapacity, capacity: 2}
  - {at: 3m, do: scale, replicas: 3}
  - {at: 6m, do: scale, replicas: 4}`))
	require.GreaterOrEqual(t, len(r.puts()), 2)
	assert.Equal(t, history.Succeeded, r.puts()[0].Outcome)
	assert.Equal(t, history.Rejected, r.puts()[1].Outcome)
}

func TestTheNodesOfDeletedVMsStayForTheGhostTime(t *testing.T) {
	s := file(t, "ghosts-after-scale-down")
	s.Kubernetes.GhostTime = at("30m")
	r := replayOf(t, s)
	assert.Equal(t, history.PoolState{CurSize: 3, Capacity: 3, VMs: 3, ReadyNodes: 3, TaintedNodes: 7}, r.state("19m"))
	assert.Zero(t, r.state("45m").TaintedNodes)

	// A lower capacity taints nothing, so its ghosts count as unready.
	s.Events = slices.Insert(s.Events, 1, scenarios.Event{At: at("2m"), Do: scenarios.DoSetCapacity, Capacity: 3})
	r = replayOf(t, s)
	require.NotEmpty(t, r.spans(history.ClusterUnhealthy))
	assert.Greater(t, r.puts()[0].At, at("33m"))
}
