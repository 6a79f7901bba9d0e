package audit

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/azscalesim/azscalesim/scenarios"
)

// cluster returns the test's cluster, with changes as --set takes them.
func cluster(t testing.TB, sets ...string) *scenarios.Scenario {
	data, err := os.ReadFile("testdata/cluster.yaml")
	require.NoError(t, err)
	s, err := scenarios.Parse("cluster.yaml", data)
	require.NoError(t, err)
	var changes []scenarios.Change
	for _, set := range sets {
		path, value, _ := strings.Cut(set, "=")
		changes = append(changes, scenarios.Change{Path: path, Value: value})
	}
	s, err = s.With(changes...)
	require.NoError(t, err)
	return s
}

func TestGateOnLabelledPairs(t *testing.T) {
	data, err := os.ReadFile("testdata/pairs.yaml")
	require.NoError(t, err)
	var pairs []struct {
		Worse       bool
		Why         string
		Both, After []string
	}
	require.NoError(t, yaml.Unmarshal(data, &pairs))
	require.GreaterOrEqual(t, len(pairs), 30)
	for i, pair := range pairs {
		// A pair takes seconds, so only AUDIT_ALL runs them all.
		if i%9 != 8 && os.Getenv("AUDIT_ALL") == "" {
			continue
		}
		t.Run(pair.Why, func(t *testing.T) {
			before, after := cluster(t, pair.Both...), cluster(t, slices.Concat(pair.Both, pair.After)...)
			a, err := Gate(t.Context(), after, before, new(Progress))
			require.NoError(t, err)
			assert.Equal(t, pair.Worse, len(a.Regressions) > 0, "%v", a.Regressions)
		})
	}
}

func TestAnAssumedFaultDoesNotBlockTheUpgradeThatFixesTheDrift(t *testing.T) {
	on := func(release string) *scenarios.Scenario {
		return cluster(t, "autoscaler.release="+release, "pools.apps={name: apps, min: 4, max: 120, vms: 4}",
			"workloads.web={name: web, replicas: 4, cpu: 3}")
	}
	a, err := Gate(t.Context(), on("1.33.6"), on("1.30.7"), new(Progress))
	require.NoError(t, err)
	assert.Empty(t, a.Regressions)
	assert.Contains(t, strings.Join(messages(a.Improvements), " "), "size-drift")
	assert.Contains(t, a.Notes()[0], "uncounted-survivor")
}
