package search

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/scenarios"
)

// padded is the drift of failing deletes, among much that plays no part in it.
const padded = `
name: padded
about: 86 VMs become 53.
duration: 3h
seed: 77
autoscaler: {release: 1.28.6, flags: {max-nodes-total: 900}, config: {vmssVmsCacheTTL: 301}}
azure: {client: instant, createTime: 71s..94s, quotaCores: 9000}
pools:
  - {name: idle, min: 3, max: 17, vms: 4, zones: [1, 2]}
  - {name: workers, min: 1, max: 120, vms: 86, failedVMs: 1}
  - {name: spot, max: 9, vms: 2, spot: true}
workloads:
  - {name: cron, replicas: 7, cpu: 500m, pools: [idle, spot]}
  - {name: web, replicas: 86, cpu: 3, pools: [workers]}
events:
  - {at: 47s, do: scale, workload: cron, replicas: 9}
  - {at: 6m3s, do: scale, workload: web, replicas: 91}
  - {at: 77m, do: evict, pool: spot, count: 1}
  - {at: 2h, do: restart}
faults:
  - {api: listVMs, effect: reject, pool: idle, from: 51m, until: 52m, status: 500}
  - {name: stuck, api: deleteInstances, effect: fail, pool: workers, after: 5s, until: 6m25s, code: InternalExecutionError}
variants:
  - {name: calm, set: {faults.stuck: null}}
`

func TestSmallestDropsWhatPlaysNoPart(t *testing.T) {
	given := parse(t, padded)
	s, err := Smallest(t.Context(), given, []scenarios.Invariant{scenarios.ScaleUpNeverShrinks})
	require.NoError(t, err)
	assert.Equal(t, parse(t, padded), given, "the input is left alone")

	text := string(s.YAML())
	require.Len(t, s.Pools, 1, text)
	assert.LessOrEqual(t, s.Pools[0].VMs, 5, text)
	assert.Len(t, s.Faults, 1, text)
	assert.LessOrEqual(t, len(s.Events), 1, text)
	assert.LessOrEqual(t, s.Duration, 5*time.Minute, text)
	assert.Equal(t, scenarios.New().Azure, s.Azure, text)
	for _, gone := range []string{"flags", "config", "seed", "variants", "about", "code"} {
		assert.NotContains(t, text, gone+":")
	}
	requireRegressionTest(t, &Finding{Kind: Kind{scenarios.ScaleUpNeverShrinks, "failing deletes"}, Scenario: text})
}

func TestSmallestKeepsEveryInvariantUnlessTold(t *testing.T) {
	_, before, err := judge(parse(t, padded), nil)
	require.NoError(t, err)
	require.Greater(t, len(before.Broken()), 1)
	s, err := Smallest(t.Context(), parse(t, padded), nil)
	require.NoError(t, err)
	assert.Subset(t, s.Expect.Violates, before.Broken())

	s, err = Smallest(t.Context(), parse(t, padded), []scenarios.Invariant{scenarios.AutoscalerStaysUp})
	require.NoError(t, err)
	assert.Nil(t, s)
}

func TestShrinkMakesNumbersSmallAndRound(t *testing.T) {
	s := Shrink(t.Context(), parse(t, padded), ShrinkOptions{Replays: DefaultReplays, Keeps: func(s *scenarios.Scenario) bool {
		return slices.ContainsFunc(s.Pools, func(p scenarios.Pool) bool { return p.VMs >= 7 })
	}})
	assert.Equal(t, time.Minute, s.Duration)
	require.Len(t, s.Pools, 1)
	assert.Equal(t, []int{0, 7, 7}, []int{s.Pools[0].Min, s.Pools[0].VMs, s.Pools[0].Max})

	s = Shrink(t.Context(), parse(t, padded), ShrinkOptions{Replays: DefaultReplays, Keeps: func(s *scenarios.Scenario) bool {
		return slices.ContainsFunc(s.Events, func(e scenarios.Event) bool { return e.At > 355*time.Second && e.At < 365*time.Second })
	}})
	require.Len(t, s.Events, 1)
	assert.Equal(t, 6*time.Minute, s.Events[0].At)
}

func TestShrinkKeepsToItsBudget(t *testing.T) {
	replays := 0
	Shrink(t.Context(), parse(t, padded), ShrinkOptions{Replays: 9, Keeps: func(*scenarios.Scenario) bool {
		replays++
		return false
	}})
	assert.Equal(t, 9, replays)
}

func TestALongListCostsFewReplays(t *testing.T) {
	given := parse(t, "duration: 1m\npools: [{name: a, max: 1}]")
	given.Events = slices.Repeat([]scenarios.Event{{Do: scenarios.DoRestart}}, 1000)
	given.Events[617].Name = "needle"
	s := Shrink(t.Context(), given, ShrinkOptions{Replays: 60, Keeps: func(s *scenarios.Scenario) bool {
		return slices.ContainsFunc(s.Events, func(e scenarios.Event) bool { return e.Name == "needle" })
	}})
	assert.Len(t, s.Events, 1)
}

func BenchmarkShrink(b *testing.B) {
	s := parse(b, padded)
	for b.Loop() {
		_, err := Smallest(b.Context(), s, nil)
		require.NoError(b, err)
	}
}
