package replay_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func between(t *testing.T, from, to string, got time.Duration, what string) {
	t.Helper()
	assert.True(t, at(from) <= got && got <= at(to), "%s at %s, not between %s and %s", what, got, from, to)
}

// The offsets are from the failing scale-up, as in the log of kubernetes/autoscaler#1661.
func TestAgentPoolStall(t *testing.T) {
	for seed := range uint64(20) {
		s := builtin(t, "agent-pool-stall")
		s.Seed = seed
		r := replayOf(t, s)
		start := r.puts()[0].At

		require.NotEmpty(t, r.Backoffs)
		between(t, "1m50s", "2m10s", r.Backoffs[0].At-start, "the scale-up fails")
		between(t, "6m50s", "7m10s", r.Backoffs[0].Until-start, "the backoff ends")
		assert.Equal(t, history.PoolState{CurSize: -1, Capacity: 20, VMs: 20, ReadyNodes: 16, PendingPods: 4},
			r.state("17m"))
		assert.Equal(t, history.DeleteInstances, r.Calls[1].API, "nothing is written during the stall")
		between(t, "17m10s", "17m30s", r.Calls[1].At-start, "the delete starts")

		require.Len(t, r.Exits, 1)
		assert.Equal(t, history.KilledInactive, r.Exits[0].Reason)
		between(t, "27m40s", "27m50s", r.Exits[0].At-start, "the probe kills it")
		assert.EqualValues(t, 20, r.state("40m").Capacity, "the kill skips the write of the count")

		require.Len(t, r.deletes(), 4)
		between(t, "42m49s", "43m11s", r.deletes()[1].At-start, "the other three begin to go")
		assert.Equal(t, []int{20, 19, 18, 17, 20}, capacities(r.puts()))
		assert.EqualValues(t, 17, r.state("55m").ReadyNodes)
		assert.EqualValues(t, 20, r.state("75m").ReadyNodes)
	}
}

func TestAgentPoolControls(t *testing.T) {
	control := func(name string) run { return replayOf(t, variant(t, "agent-pool-stall", name)) }
	for name, backoffs := range map[string]int{"scale-works": 0, "vms-join": 1, "id-case-1.3.8": 0} {
		r := control(name)
		assert.EqualValues(t, 20, r.state("5m").ReadyNodes, name)
		assert.Len(t, r.Calls, 1, name)
		assert.Len(t, r.Backoffs, backoffs, name)
		assert.Empty(t, r.Exits, name)
	}
	stall := control("").deletes()[0].At

	r := control("both-limits-raised")
	assert.Empty(t, r.Exits)
	assert.Equal(t, stall, r.deletes()[0].At)

	r = control("inactivity-raised")
	between(t, "15m10s", "15m30s", r.Exits[0].At-stall, "the kill after the last good iteration")

	between(t, "9m50s", "10m10s", stall-control("shorter-provision-time").deletes()[0].At, "the stall is shorter")
	assert.Equal(t, control("").Exits, control("release-1.3.8").Exits)
	assert.Equal(t, 1, control("id-case").Removals[0].Busy)
	assert.Equal(t, slices.Repeat([]int{19}, 10), capacities(control("way-down").puts()[:10]))
	assert.Equal(t, []int{19, 18, 17}, capacities(control("way-down-1.3.9").puts()[:3]))
}

func TestAPIResetOnScale(t *testing.T) {
	for seed := range uint64(50) {
		control := func(name string) run {
			s := variant(t, "api-reset-on-scale", name)
			s.Seed = seed
			return replayOf(t, s)
		}
		r := control("five-seconds")
		stale := r.spans(history.StaleView)
		require.Len(t, stale, 1)
		between(t, "5600ms", "11200ms", stale[0].Until-stale[0].At, "the watches are back")
		assert.Empty(t, r.Exits)
		assert.Equal(t, []int{5}, capacities(r.puts()))

		r = control("")
		assert.Equal(t, history.LostLease, r.Exits[0].Reason)
		between(t, "20s", "27s", r.Exits[0].At-r.puts()[0].At, "it loses the lease")
		assert.Equal(t, history.APIServerMissing, r.Exits[1].Reason)
		assert.Equal(t, []int{5}, capacities(r.puts()), "the VMs on their way are not ordered again")
		assert.EqualValues(t, 5, r.state("4m").ReadyNodes)

		r = control("minutes")
		down := r.spans(history.Down)
		assert.Greater(t, len(r.Exits), 5)
		between(t, "1s", "5m", down[len(down)-1].Until-r.spans(history.Outage)[0].Until, "it is back after the outage")

		assert.Empty(t, control("no-cut").spans(history.StaleView))
		assert.Len(t, control("longer-deadline").spans(history.StaleView), 1)
		assert.Equal(t, []int{5, 7}, capacities(control("release-1.36.1").puts()))

		r = control("no-leader-election-long-cut")
		assert.Equal(t, []int32{3, 4}, r.deletes()[0].IDs)
		assert.Equal(t, 2, r.Removals[0].Busy)
	}
}

func TestTheLengthOfAnOutageDecidesTheLease(t *testing.T) {
	lost := func(release string, effect scenarios.Effect, length time.Duration) (n int) {
		for seed := range uint64(200) {
			s := parse(t, "{duration: 3m, pools: [{max: 3, vms: 1}]}")
			s.Autoscaler.Release, s.Seed = release, seed
			if release == "1.3.5" {
				s.Autoscaler.Provider = scenarios.AgentPool
			}
			cut := scenarios.NewFault(scenarios.KubernetesAPI, effect)
			cut.From, cut.Until = time.Minute, time.Minute+length
			s.Faults = []scenarios.Fault{cut}
			if exits := replayOf(t, s).Exits; len(exits) > 0 {
				require.Equal(t, history.LostLease, exits[0].Reason)
				n++
			}
		}
		return n
	}
	for _, effect := range scenarios.Effects(scenarios.KubernetesAPI) {
		assert.Zero(t, lost("1.28.6", effect, 7999*time.Millisecond), effect)
		assert.Equal(t, 200, lost("1.28.6", effect, 12001*time.Millisecond), effect)
	}
	assert.InDelta(t, 100, lost("1.28.6", scenarios.Refuse, 9*time.Second), 30,
		"in between, the phase of the renewals decides")
	assert.Zero(t, lost("1.3.5", scenarios.Refuse, 5999*time.Millisecond))
	assert.Equal(t, 200, lost("1.3.5", scenarios.Refuse, 10001*time.Millisecond))
}

func TestALostLeaseIsDatedWhenItsRoundFails(t *testing.T) {
	for _, release := range []string{"1.28.6", "1.36.1"} {
		s := parse(t, `{duration: 4m, autoscaler: {release: `+release+`}, pools: [{max: 3, vms: 1}],
			faults: [{api: kubernetes, effect: drop, from: 2m, until: 3m}]}`)
		r := replayOf(t, s)
		between(t, "2m10s", "2m12s", check.Judge(s, r.History).Violations[0].At, "the lease is lost")
		between(t, "2m20s", "2m57s", r.Exits[0].At, "it exits")
	}
}

// reached returns when the first workload first had that many replicas, from a time on.
func (r run) reached(replicas int32, from string) time.Duration {
	for _, d := range r.Workloads[0].Demand {
		if d.At >= at(from) && d.Replicas == replicas {
			return d.At - at(from)
		}
	}
	return -1
}

func TestSidecarCutoff(t *testing.T) {
	control := func(name string) run { return replayOf(t, variant(t, "sidecar-cutoff", name)) }
	for _, blocked := range []string{"", "network-config-map"} {
		r := control(blocked)
		for _, d := range r.Workloads[0].Demand {
			assert.EqualValues(t, 1, d.Replicas)
		}
		assert.Empty(t, r.Calls)
		assert.Empty(t, r.Exits)
	}
	for _, cure := range []string{"no-sidecar", "api-address-left-out", "no-injection", "api-inside"} {
		r := control(cure)
		between(t, "1s", "8s", r.reached(5, "1m"), "five replicas")
		between(t, "40s", "60s", r.reached(1, "6m"), "one replica")
		between(t, "5m", "5m4s", r.reached(0, "6m"), "none")
		assert.Equal(t, []int{2}, capacities(r.puts()), "the fifth pod needs a node")
	}
	r := control("knative-main")
	between(t, "1s", "8s", r.reached(8, "1m"), "eight replicas")
	between(t, "88s", "94s", r.reached(0, "6m"), "none")
}

func TestARequestAtZeroBringsUpAPod(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 1h, pools: [{min: 1, max: 3, vms: 1}],
		workloads: [{replicas: 1, cpu: 100m, podAutoscaler: v0.1.1, load: [{at: 30m, requests: 30}]}]}`))
	between(t, "5m", "5m4s", r.reached(0, "0s"), "none")
	between(t, "1s", "4s", r.reached(10, "30m"), "ten times one pod")
	between(t, "2s", "8s", r.reached(30, "30m"), "a pod for each request")
}

func TestAQuietPodAutoscalerUndoesSomeoneElsesScale(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 1h, pools: [{min: 1, max: 3, vms: 1}], events: [{at: 30m, do: scale, replicas: 1}],
		workloads: [{replicas: 3, cpu: 100m, load: [{at: 0s, requests: 300}]}]}`))
	between(t, "1s", "2s", r.reached(3, "30m"), "three pods again")
}

func TestProviderIDMismatch(t *testing.T) {
	control := func(name string) run { return replayOf(t, variant(t, "provider-id-mismatch", name)) }
	r := control("")
	assert.EqualValues(t, 6, r.state("3m").ReadyNodes)
	deletes := r.deletes()
	between(t, "15m", "15m20s", deletes[0].At, "the first two workers go")
	between(t, "17m", "17m30s", deletes[2].At, "the new ones go 15 minutes after they got their IDs")
	assert.Zero(t, r.state("18m15s").ReadyNodes)
	between(t, "15m", "20m", deletes[6].At-deletes[0].At, "it all happens again")

	r = control("matching-ids")
	assert.EqualValues(t, 6, r.state("3m").ReadyNodes)
	assert.Empty(t, r.decisions(history.RemoveUnregistered))
	between(t, "70m", "72m", r.deletes()[0].At, "it scales down")
	assert.EqualValues(t, 2, r.state("75m").ReadyNodes)

	assert.Empty(t, control("idle").Calls)
	assert.Equal(t, deletes[0].At, control("release-1.28.6").deletes()[0].At)
	between(t, "30m", "30m20s", control("longer-provision-time").deletes()[0].At, "it is put off")

	r = control("zero-replicas")
	assert.Empty(t, r.Calls)
	assert.Empty(t, r.spans(history.NoTemplate))
	assert.Len(t, r.spans(history.NoGroup), 1)
	assert.NotEmpty(t, control("no-template").spans(history.NoTemplate))
	assert.NotEmpty(t, control("one-ready-worker").puts())
	assert.NotEmpty(t, control("capacity-annotations").puts())
}

func TestLeaseLostInDrain(t *testing.T) {
	r := replayOf(t, builtin(t, "lease-lost-in-drain"))
	require.Len(t, r.Exits, 1)
	between(t, "10s", "12s", r.Exits[0].At-r.Faults[0].From, "it exits")
	assert.EqualValues(t, 1, r.state("15m30s").TaintedNodes)
	assert.Equal(t, history.Interrupted, r.Decisions[0].Err)
	assert.Equal(t, history.PoolState{CurSize: -1, Capacity: 4, VMs: 4, ReadyNodes: 4}, r.state("16m"))
	assert.Len(t, r.Decisions, 1, "nothing is scaled down for 10 minutes after the restart")
	assert.Empty(t, r.Calls)

	for _, cure := range []string{"no-roll", "longer-deadline", "no-leader-election"} {
		assert.EqualValues(t, 3, replayOf(t, variant(t, "lease-lost-in-drain", cure)).state("18m").VMs, cure)
	}
}

func TestARestartLosesMemoryButNotOperations(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 30m, autoscaler: {release: 1.28.6}, pools: [{min: 1, max: 9, vms: 1}], workloads: [{replicas: 1, cpu: 3}],
		events: [{at: 3s, do: scale, replicas: 3}, {at: 30s, do: restart}, {at: 5m, do: scale, replicas: 1}, {at: 14m, do: restart, samePod: true}]}`))
	assert.Equal(t, []int{3}, capacities(r.puts()))
	assert.EqualValues(t, 3, r.state("3m").ReadyNodes)
	between(t, "24m", "24m30s", r.deletes()[0].At, "the unneeded time starts again")
}

func TestIterationsThatKeepFailingGetItKilled(t *testing.T) {
	const world = `{duration: 40m, autoscaler: {release: 1.28.6}, pools: [{max: 3, vms: 1}], faults: [{api: listScaleSets, effect: reject, from: 55s}]}`
	s := parse(t, world)
	r := replayOf(t, s)
	assert.Equal(t, history.KilledFailing, r.Exits[0].Reason)
	between(t, "16m10s", "16m21s", r.Exits[0].At, "15 minutes and three probes after the last success")
	assert.Equal(t, history.ProviderFailed, r.Exits[1].Reason)

	s.Autoscaler.Release = "1.36.1"
	between(t, "16m10s", "16m21s", replayOf(t, s).Exits[0].At, "after one success max-startup-time no longer counts")

	s.Autoscaler.LivenessProbe = false
	assert.Empty(t, replayOf(t, s).Exits)
}

func TestAFailureWithoutACauseOnRecordStillCountsAsFailing(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 16m, autoscaler: {provider: clusterAPI, release: 1.28.6}, pools: [{max: 3, vms: 1}],
		kubernetes: {tolerationTime: 0s}, workloads: [{replicas: 1, cpu: 3}], events: [{at: 1s, do: notReady, count: 1}]}`))
	require.Len(t, r.Exits, 1)
	assert.Equal(t, history.KilledFailing, r.Exits[0].Reason)
}

func TestARolloutEndsTheKubeletsBackOff(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 5m5s, pools: [{max: 3, vms: 1}], events: [{at: 5m, do: restart}, {at: 5m, do: restart}],
		faults: [{api: kubernetes, effect: refuse}]}`))
	var exits []time.Duration
	for _, e := range r.Exits {
		exits = append(exits, e.At/time.Second)
	}
	assert.Equal(t, []time.Duration{0, 1, 11, 31, 71, 151, 300, 301}, exits)
}

func TestAMachineThatOnlyStaleListsStillHoldIsNoMismatch(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 13m, autoscaler: {provider: clusterAPI, release: 1.19.1, flags: {leader-elect: false}},
		pools: [{min: 1, max: 3, vms: 2}], faults: [{api: kubernetes, effect: refuse, from: 11m}]}`))
	assert.Len(t, r.Removals, 1)
	assert.Empty(t, r.Mishaps)
}

func TestTenMinutesOfRunningEndTheKubeletsBackOff(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 20m15s, pools: [{max: 3, vms: 1}],
		faults: [{api: kubernetes, effect: refuse, until: 1m}, {api: kubernetes, effect: refuse, from: 20m}]}`))
	last := r.Exits[len(r.Exits)-2:]
	assert.Equal(t, history.LostLease, last[0].Reason)
	between(t, "0s", "1s", last[1].At-last[0].At, "the next start")
}

func TestIDsThatDifferByMoreThanCaseStillMismatchIn138(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 1m, autoscaler: {provider: agentPool, release: 1.3.8}, pools: [{max: 9, vms: 1}],
		kubernetes: {providerIDs: {machine: "azure:///a", node: "azure:///b"}}}`))
	assert.Len(t, r.Mishaps, 1)
}

func TestAReasonToWaitIsOnRecordOnlyWhileItHolds(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 5m, autoscaler: {provider: clusterAPI, release: 1.19.1},
		pools: [{name: grows, max: 9, vms: 1}, {name: fixed, min: 1, max: 1, vms: 1}], workloads: [{replicas: 3, cpu: 3}]}`))
	assert.Empty(t, r.spans(history.NoGroup), "a pool of a fixed size is not meant to help")
	awaiting := r.spans(history.AwaitingNodes)
	require.Len(t, awaiting, 1)
	between(t, "2m10s", "2m20s", awaiting[0].Until, "the node has come")
}

func TestSomeoneElseResizesAMachineDeployment(t *testing.T) {
	r := replayOf(t, parse(t, `{duration: 9m, autoscaler: {provider: clusterAPI, release: 1.19.1}, pools: [{min: 1, max: 6, vms: 2}],
		workloads: [{replicas: 2, cpu: 3}], events: [{at: 1m, do: setCapacity, capacity: 5}, {at: 1m3s, do: scale, replicas: 6}, {at: 5m, do: setCapacity, capacity: 4}]}`))
	assert.Equal(t, []int{6}, capacities(r.puts()[:1]), "it adds one to the replicas that it reads")
	assert.Empty(t, r.deletes())
	assert.Equal(t, history.Outside, r.Removals[0].By)
}
