package search

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/scenarios"
)

func padded(t testing.TB) *scenarios.Scenario {
	t.Helper()
	s, err := load.Scenario("../shrink/testdata/padded.yaml", nil)
	require.NoError(t, err)
	return s
}

func TestSmallestDropsWhatPlaysNoPart(t *testing.T) {
	given := padded(t)
	s, err := Smallest(t.Context(), given, []scenarios.Invariant{scenarios.ScaleUpNeverShrinks})
	require.NoError(t, err)
	assert.Equal(t, padded(t), given, "the input is left alone")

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
	_, before, err := judge(padded(t), replay.Options{})
	require.NoError(t, err)
	require.Greater(t, len(before.Broken()), 1)
	s, err := Smallest(t.Context(), padded(t), nil)
	require.NoError(t, err)
	assert.Subset(t, s.Expect.Violates, before.Broken())

	s, err = Smallest(t.Context(), padded(t), []scenarios.Invariant{scenarios.AutoscalerStaysUp})
	require.NoError(t, err)
	assert.Nil(t, s)
}

func BenchmarkShrink(b *testing.B) {
	s := padded(b)
	for b.Loop() {
		_, err := Smallest(b.Context(), s, nil)
		require.NoError(b, err)
	}
}
