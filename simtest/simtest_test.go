package simtest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

func builtin(t *testing.T, name string) *scenarios.Scenario {
	s, err := scenarios.Builtin(name)
	require.NoError(t, err)
	return s
}

func TestOptionsCompose(t *testing.T) {
	fixed := scenarios.NewPool("fixed")
	fixed.Max = 3
	worlds := simtest.Scenarios(
		simtest.Releases("1.28.6", "1.30"), simtest.Pools(rapid.Just(fixed), simtest.Pool("drawn")),
		simtest.Faults("deleteInstances"), simtest.Without("hang", "scale"), simtest.Set("azure.client", "instant"))
	releases, faults := map[string]bool{}, 0
	for seed := range 200 {
		s := worlds.Example(seed)
		require.NoError(t, s.Validate())
		releases[s.Autoscaler.Release[:4]] = true
		require.Len(t, s.Pools, 2)
		require.Equal(t, fixed, s.Pools[0])
		require.Equal(t, scenarios.Instant, s.Azure.Client)
		for _, f := range s.Faults {
			faults++
			require.Equal(t, scenarios.DeleteInstances, f.API)
			require.NotEqual(t, scenarios.Hang, f.Effect)
		}
		for _, e := range s.Events {
			require.NotEqual(t, scenarios.DoScale, e.Do)
		}
	}
	assert.Equal(t, map[string]bool{"1.28": true, "1.30": true}, releases)
	assert.Positive(t, faults)
}

func TestADrawnScenarioIsTheCallersOwn(t *testing.T) {
	given := builtin(t, "size-drift")
	worlds := simtest.Scenarios(simtest.Cluster(given))
	worlds.Example(1).Pools[0].VMs = 0
	assert.Equal(t, given.Pools, worlds.Example(1).Pools)
}

func TestAWrongOptionPanicsAtOnce(t *testing.T) {
	assert.PanicsWithError(t, `simtest.Scenarios: "hnag" is no api or effect; did you mean "hang"?`,
		func() { simtest.Scenarios(simtest.Faults("hnag")) })
	assert.Panics(t, func() { simtest.Scenarios(simtest.Releases("0.1")) })
	assert.Panics(t, func() {
		simtest.Scenarios(simtest.Cluster(builtin(t, "size-drift")), simtest.Pools(simtest.Pool("a")))
	})
}

func TestResult(t *testing.T) {
	r := simtest.Run(t, builtin(t, "size-drift"))
	r.Holds(t, scenarios.SizeNotBelowMin, scenarios.AutoscalerStaysUp)
	for _, v := range r.Violations {
		if v.Invariant == scenarios.ScaleUpNeverShrinks {
			assert.Equal(t, "workers", v.Pool)
			assert.Equal(t, 430*time.Second, v.At.Truncate(time.Second))
			assert.Contains(t, v.Message, "53")
			return
		}
	}
	t.Errorf("no scale-up shrank the pool: %v", r.Violations)
}

func TestAssertionsFail(t *testing.T) {
	drift, calm := simtest.Run(t, builtin(t, "size-drift")), simtest.Run(t, builtin(t, "up-and-down"))
	calm.Holds(t)

	said := failure(func(t *transcript) { drift.Holds(t, scenarios.ScaleUpNeverShrinks) })
	assert.Contains(t, said, "believed", "the chain of causes")
	assert.Less(t, printedScenario(t, said).Pools[0].VMs, 10)

	assert.Contains(t, failure(func(t *transcript) { drift.Holds(t) }), "is broken")
	assert.Contains(t, failure(func(t *transcript) { calm.Breaks(t, scenarios.PodsGetNodes) }),
		"pods-get-nodes holds, and should not")
	assert.Contains(t, failure(func(t *transcript) { calm.Holds(t, "pods-get-node") }),
		`did you mean "pods-get-nodes"?`)
	assert.Contains(t, failure(func(t *transcript) { simtest.Run(t, scenarios.New()) }), "not valid")

	unjudged := builtin(t, "up-and-down")
	unjudged.Invariants = map[scenarios.Invariant]scenarios.Bound{scenarios.PodsGetNodes: {Off: true}}
	assert.Contains(t, failure(func(t *transcript) { simtest.Run(t, unjudged).Holds(t, scenarios.PodsGetNodes) }),
		"not judged")
}
