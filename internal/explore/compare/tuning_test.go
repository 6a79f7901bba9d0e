package compare

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Demand comes and goes, with gaps of 20 minutes.
const waves = `
version: 1
duration: 3h
autoscaler: {release: 1.33.5}
pools: [{name: a, min: 1, max: 20, vms: 1, price: 0.5}]
workloads: [{name: web, replicas: 1, cpu: 3}]
events:
  - {at: 5m, do: scale, replicas: 10}
  - {at: 30m, do: scale, replicas: 1}
  - {at: 50m, do: scale, replicas: 10}
  - {at: 75m, do: scale, replicas: 1}
  - {at: 95m, do: scale, replicas: 10}
  - {at: 120m, do: scale, replicas: 1}
`

const unneededTime = "autoscaler.flags.scale-down-unneeded-time"

func tuned(t *testing.T, vary string) *Table {
	s, err := scenarios.Parse("waves", []byte(waves))
	require.NoError(t, err)
	own, err := s.Autoscaler.Build()
	require.NoError(t, err)
	axis, err := ParseAxis(vary)
	require.NoError(t, err)
	table, err := Run(t.Context(), s, []*release.Release{own}, []Axis{axis})
	require.NoError(t, err)
	require.NotNil(t, table.Tuning)
	return table
}

// opensAt finds a hazard in one value of the unneeded time.
type opensAt string

func (opensAt) Spent() bool { return false }

func (value opensAt) Opens(_ context.Context, _, after *scenarios.Scenario) ([]Opened, error) {
	if after.Autoscaler.Flags["scale-down-unneeded-time"] == string(value) {
		return []Opened{{"trap", "new hazard trap"}}, nil
	}
	return nil, nil
}

func TestTuningWeighsCostAgainstWaiting(t *testing.T) {
	table := tuned(t, unneededTime+"=45m,2m,10m,5m,30m")
	require.NoError(t, table.Screen(t.Context(), opensAt("2m")))
	var order, unbeaten []string
	for _, c := range table.Tuning.Choices {
		order = append(order, c.Set[0].Value)
		if c.Unbeaten {
			unbeaten = append(unbeaten, c.Set[0].Value)
		}
		assert.InDelta(t, c.Scores.VMHours/2, c.Scores.Cost, 0.01)
	}
	assert.Equal(t, []string{"2m", "5m", "10m", "30m", "45m"}, order, "the cheapest first")
	assert.Equal(t, []string{"2m", "30m"}, unbeaten, "only a time that outlasts the gaps saves any waiting")
	assert.Equal(t, "10m", table.Tuning.Own.Set[0].Value)

	assert.Contains(t, table.Remark(table.Tuning.Choices[0]), "opens 1 hazard")
	picks := map[string]string{}
	for _, p := range table.Tuning.Picks {
		picks[p.Goal] = p.Set[0].Value
	}
	assert.Equal(t, "5m", picks["Better on both"], "the cheapest that opens no hazard")
	assert.Equal(t, "30m", picks["For less waiting"])
}

func TestVariedBoundsAreSettings(t *testing.T) {
	table := tuned(t, "pools.a.max=4,10")
	require.NoError(t, table.Screen(t.Context(), opensAt("none")))
	assert.True(t, table.Tuning.Ranked)
	assert.Len(t, table.Tuning.Choices, 3, "the scenario's own is shown too")
	assert.False(t, slices.ContainsFunc(table.Tuning.Picks, func(p Pick) bool { return p.Set[0].Value == "4" }),
		"it is the cheapest, but pods wait for good")
}

func TestAVariedWorldIsNotRanked(t *testing.T) {
	table := tuned(t, "azure.createTime=1m,3m")
	require.NoError(t, table.Screen(t.Context(), opensAt("none")))
	assert.False(t, table.Tuning.Ranked)
	assert.Empty(t, table.Tuning.Picks)
}
