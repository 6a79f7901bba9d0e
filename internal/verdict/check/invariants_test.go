package check_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// On 1.30.3 the size of a Spot set is read once.
const frozenSpot = `
duration: 20m
autoscaler: {release: 1.30.3}
azure: {client: instant}
pools: [{name: a, min: 1, max: 20, vms: 9, spot: true}]
workloads: [{name: web, replicas: 9, cpu: 3}]
events: [{name: evict, at: 2m, do: evict, count: 2}]
`

const stuckOnTheWay = `
duration: 30m
autoscaler: {release: 1.28.6}
azure: {client: instant, createTime: 11m}
pools: [{name: a, max: 10, vms: 3}]
workloads: [{name: web, replicas: 3, cpu: 3}]
events: [{name: more, at: 1m3s, do: scale, replicas: 6}]
invariants: {pods-get-nodes: {within: 10m}}
`

const cutOff = `
duration: 10m
autoscaler: {release: 1.28.6}
pools: [{name: a, max: 10, vms: 3}]
faults: [{name: cut, api: kubernetes, effect: refuse, from: 2m, until: 2m30s}]
`

// Each case breaks an invariant, and each of its near misses, a small change to it, does not.
func TestInvariantsBreakAndNearlyBreak(t *testing.T) {
	for _, c := range []struct {
		invariant  scenarios.Invariant
		world      string
		set        []string
		at         string
		message    string
		label      string
		nearMisses map[string][]string
	}{
		{
			scenarios.SizeNotBelowMin, "1.36.1/batch-crosses-min", []string{"pools.pool.min=4"}, "10s",
			"the believed size went from 8 to 3, below the minimum of 4", "believed 3, min 4",
			map[string][]string{
				"down to the minimum exactly": {"pools.pool.min=3"},
				"a size read from Azure":      {"pools.pool.min=9"},
				"a scale-up from below":       {"pools.pool.min=9", "pools.pool.failedVMs=0", "workloads.pool.replicas=4"},
			},
		},
		{
			scenarios.SizeTracksCapacity, "size-drift", nil, "5m15s",
			"the believed size had been too low for 5m: 56, while Azure had 87", "believed 56, had 87",
			map[string][]string{
				"wrong for exactly the time allowed": {"invariants.size-tracks-capacity={within: 6m55s}"},
				"turned off":                         {"invariants.size-tracks-capacity={off: true}"},
				"three lives of the size are longer": {"autoscaler.config.vmssCacheTTL=140"},
			},
		},
		{
			scenarios.SizeTracksCapacity, frozenSpot, nil, "7m",
			"the believed size had been too high for 5m: 9, while Azure had 7", "believed 9, had 7",
			map[string][]string{
				"the run ends first": {"duration=7m"},
				"reads fail":         {"autoscaler.release=1.30.4", "faults=[{api: getScaleSet, effect: reject, from: 1m}]"},
				"reads lie":          {"autoscaler.release=1.30.4", "faults=[{api: getScaleSet, effect: wrong, capacity: 9}]"},
				"no process runs":    {"faults=[{api: kubernetes, effect: refuse, from: 3m}]"},
			},
		},
		{
			scenarios.ScaleUpNeverShrinks, "1.28.6/outside-grow", []string{"events=[{name: grow, at: 67s, do: setCapacity, capacity: 8}, {at: 73s, do: scale, replicas: 7}]"}, "1m20s",
			"a scale-up sent 7 while Azure had 8, and removed 1 VM", "sent 7, had 8: 1 VM removed",
			map[string][]string{
				"it sends what Azure has": {"events.grow.capacity=7"},
				"Azure refuses it":        {"faults=[{api: setCapacity, effect: reject, until: 90s}]"},
				"someone else shrinks":    {"events.grow.capacity=1"},
			},
		},
		{
			scenarios.CapacityWithinBounds, "1.31.5/max-and-min-strict", nil, "20m25s",
			"a delete took 1 working VM and left 14, below the minimum of 15", "left 14, min 15",
			map[string][]string{
				"down to the minimum exactly": {"autoscaler.config.strictCacheUpdates=false"},
				"Azure refuses the deletes":   {"faults=[{api: deleteInstances, effect: reject}]"},
				"someone else passes both":    {"events=[{at: 1m, do: setCapacity, capacity: 99}, {at: 5m, do: setCapacity, capacity: 1}]"},
			},
		},
		{
			scenarios.NoUndrainedLoss, "size-drift", nil, "7m40s",
			"33 busy VMs went with no drain, and 33 pods with them", "33 busy VMs lost",
			map[string][]string{
				"the pods leave first": {"events=[{at: 7m3s, do: scale, replicas: 91}, {at: 7m35s, do: scale, replicas: 0}]"},
				"someone else does it": {"faults=[]", "events=[{at: 7m3s, do: setCapacity, capacity: 53}]"},
			},
		},
		{
			scenarios.PodsGetNodes, stuckOnTheWay, nil, "11m3s",
			"3 pods of web had waited for 10m while a pool could have grown", "3 pods waited over 10m",
			map[string][]string{
				"placed at the last moment": {"azure.createTime=9m23s"},
				"the default bound":         {"invariants={}"},
				"the pool is at its max":    {"pools.a.max=6"},
				"the quota is used up":      {"azure.quotaCores=12"},
				"the subnet is full":        {"azure.subnetAddresses=3"},
				"a fault bars the pool":     {"faults=[{api: setCapacity, effect: reject}]"},
				"it fits no pool":           {"workloads.web.cpu=5"},
			},
		},
		{
			scenarios.AutoscalerStaysUp, "1.31.5/drift-to-minus-one-fast-delete", nil, "30s",
			"the autoscaler panicked on a believed size of -1", "panic",
			map[string][]string{"a restart by the scenario": {"faults=[]", "events=[{at: 1m, do: restart}]"}},
		},
		{
			scenarios.AutoscalerStaysUp, cutOff, nil, "2m10s",
			"the autoscaler lost its lease and exited", "lease lost",
			map[string][]string{"a short outage": {"faults.cut.until=2m7s"}},
		},
	} {
		t.Run(string(c.invariant), func(t *testing.T) {
			s := world(t, c.world, c.set...)
			h, verdict := judge(t, s)
			v := violation(t, verdict, c.invariant)
			assert.Equal(t, c.at, prose.Clock(v.At))
			assert.Equal(t, c.message, check.Message(h, v))
			assert.Equal(t, c.label, check.Label(h, v))
			for name, changes := range c.nearMisses {
				_, verdict := judge(t, with(t, s, changes...))
				assert.NotContains(t, verdict.Broken(), c.invariant, name)
			}
		})
	}
}

func TestEveryInvariantOfTheFormatIsJudged(t *testing.T) {
	var all check.Verdict
	for _, name := range scenarios.Invariants() {
		all.Violations = append(all.Violations, check.Violation{Invariant: name})
	}
	assert.Equal(t, scenarios.Invariants(), all.Broken(), "each needs a rule in judge.go")
}

func TestExcusedTimePausesTheClock(t *testing.T) {
	// The pods wait from 1m3s. Two minutes in which a fault would refuse a PUT put off the violation by as much.
	_, verdict := judge(t, world(t, stuckOnTheWay, "azure.createTime=14m", "faults=[{api: setCapacity, effect: reject, from: 3m, until: 5m}]"))
	assert.Equal(t, 13*time.Minute+3*time.Second, violation(t, verdict, scenarios.PodsGetNodes).At)
}

func TestPodsAreJudgedByAnyPoolThatTheyFit(t *testing.T) {
	_, verdict := judge(t, world(t, stuckOnTheWay, "pools=[{name: full, max: 3, vms: 3}, {name: open, max: 9, vms: 0}]"))
	assert.Equal(t, 1, violation(t, verdict, scenarios.PodsGetNodes).Pool)
}

func TestOneViolationForEachInvariantAndPool(t *testing.T) {
	_, verdict := judge(t, world(t, "1.28.6/drift-to-minus-one", "workloads=[]",
		"pools=[{name: a, max: 9, vms: 3, failedVMs: 2}, {name: b, max: 9, vms: 3, failedVMs: 2}]"))
	require.Len(t, verdict.Violations, 2)
	for pool, v := range verdict.Violations {
		assert.Equal(t, scenarios.SizeNotBelowMin, v.Invariant)
		assert.Equal(t, pool, v.Pool)
		assert.Equal(t, "30s", prose.Clock(v.At))
		assert.Greater(t, v.Count, 1)
	}
}

func TestHealthyRunsBreakNothing(t *testing.T) {
	for _, client := range []string{"instant", "sdk"} {
		upAndDown := world(t, "up-and-down", "azure.client="+client)
		for _, r := range release.For(release.VMSS) {
			upAndDown.Autoscaler.Release = r.Name
			h, verdict := judge(t, upAndDown)
			assert.Empty(t, verdict.Violations, "up-and-down on %s, %s", r.Name, client)
			assert.NotEmpty(t, h.Removals, "up-and-down on %s, %s", r.Name, client)
		}
		for _, name := range []string{"1.26.8", "1.28.6", "1.31.5", "1.36.1"} {
			h, verdict := judge(t, world(t, `
duration: 2h
pools: [{name: a, min: 3, max: 600, vms: 503}]
workloads: [{name: web, replicas: 503, cpu: 3}]
events: [{at: 1m, do: scale, replicas: 3}]`, "autoscaler.release="+name, "azure.client="+client))
			assert.Empty(t, verdict.Violations, "500 nodes down on %s, %s", name, client)
			samples := h.Pools[0].Samples
			assert.EqualValues(t, 3, samples[len(samples)-1].VMs, "500 nodes down on %s, %s", name, client)
		}
	}
}

// The rest are histories that no released autoscaler writes.

func TestCapacityAboveMax(t *testing.T) {
	broken := func(call history.Call) []scenarios.Invariant {
		call.API = history.SetCapacity
		h := &history.History{Pools: []history.Pool{{Max: 10}}, Calls: []history.Call{call}}
		return check.Judge(scenarios.New(), h).Broken()
	}
	assert.Equal(t, []scenarios.Invariant{scenarios.CapacityWithinBounds}, broken(history.Call{Capacity: 11}))
	assert.Equal(t, []scenarios.Invariant{scenarios.CapacityWithinBounds},
		broken(history.Call{Capacity: 11, Outcome: history.LostReply}))
	assert.Empty(t, broken(history.Call{Capacity: 10}))
	assert.Empty(t, broken(history.Call{Capacity: 11, Outcome: history.Rejected}))
}

func TestProviderWithNoSizeBreaksNoSizeInvariant(t *testing.T) {
	h := &history.History{End: time.Hour, Pools: []history.Pool{{Min: 2, Max: 10, Samples: []history.Sample{
		{PoolState: history.PoolState{CurSize: -1, Capacity: 5, VMs: 5}},
	}}}}
	verdict := check.Judge(scenarios.New(), h)
	assert.Empty(t, verdict.Violations)
	assert.Zero(t, verdict.Scores.MaxDrift)
}

func TestReplicasTrackLoad(t *testing.T) {
	type point struct{ second, replicas, needed int32 }
	run := func(points ...point) *history.History {
		w := history.Workload{Name: "web", Autoscaled: true}
		for _, p := range points {
			w.Demand = append(w.Demand, history.Demand{
				At: time.Duration(p.second) * time.Second, Replicas: p.replicas, Needed: p.needed, Load: 100 * p.needed,
			})
		}
		return &history.History{End: time.Hour, Workloads: []history.Workload{w}}
	}
	for name, c := range map[string]struct {
		h     *history.History
		broke bool
	}{
		"too few for too long":     {run(point{0, 1, 1}, point{60, 1, 5}, point{181, 5, 5}), true},
		"too few, just in time":    {run(point{0, 1, 1}, point{60, 1, 5}, point{180, 5, 5}), false},
		"too many for too long":    {run(point{0, 5, 5}, point{60, 5, 2}), true},
		"one idle replica":         {run(point{0, 1, 0}), false},
		"trailing a ramp":          {run(point{0, 1, 2}, point{100, 2, 3}, point{200, 3, 4}, point{300, 4, 4}), false},
		"standing still on a ramp": {run(point{0, 1, 2}, point{100, 1, 3}, point{200, 1, 4}, point{300, 4, 4}), true},
	} {
		assert.Equal(t, c.broke, len(check.Judge(scenarios.New(), c.h).Violations) > 0, name)
	}

	h := run(point{0, 1, 0}, point{60, 1, 5})
	h.Faults = []history.Fault{{Name: "sidecar", Summary: "connections are reset", Fired: 1}}
	h.Inputs = []history.Input{
		{Entry: history.Entry{At: time.Minute, Pool: history.NoPool}, Kind: history.Load, To: 500},
	}
	h.Spans = []history.Span{{Entry: history.Because(history.NoPool, history.FaultRef(0)), Kind: history.Outage, Client: "knative", Until: time.Hour}}
	v := violation(t, check.Judge(scenarios.New(), h), scenarios.ReplicasTrackLoad)
	assert.Equal(t, 3*time.Minute, v.At)
	assert.Equal(t, "web had not followed its load for 2m: 1 replica, where a load of 500 needs 5", check.Message(h, v))
	assert.EqualValues(t, "API server outage", check.Cause(h, v))
	assert.Equal(t, `0s–1h: The client "knative" was cut off from the API server (fault "sidecar": connections are reset).
1m: The load on web went from 0 to 500 concurrent requests.
`, told(chainOf(h, v)))

	h.Workloads[0].Autoscaled = false
	assert.Empty(t, check.Judge(scenarios.New(), h).Violations)
}
