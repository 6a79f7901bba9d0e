package release

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestShippedByAKS(t *testing.T) {
	for _, c := range []struct {
		kubernetes, day, name, tag string
		guess, slowDelete          bool
	}{
		{kubernetes: "1.35.6", name: "aks-1.35", tag: "1.35.1"},
		{kubernetes: "v1.33", name: "aks-1.33", tag: "1.33.5"},
		{kubernetes: "1.36.0", name: "aks-1.36", tag: "1.35.0"},
		{kubernetes: "1.33.2", day: "2026-07-17", name: "aks-1.33", tag: "1.33.5"},
		{kubernetes: "1.33.2", day: "2026-07-16", name: "1.33.1", tag: "1.33.1"},
		{kubernetes: "1.33.0", day: "2025-06-01", name: "1.32.1", tag: "1.32.1", slowDelete: true},
		{kubernetes: "1.32.4", day: "2025-06-01", name: "1.32.2", tag: "1.32.2", slowDelete: true, guess: true},
		{kubernetes: "1.28.9", name: "1.28.7", tag: "1.28.7", guess: true},
	} {
		at, _ := time.Parse(time.DateOnly, c.day)
		got, err := ShippedByAKS(c.kubernetes, at)
		require.NoError(t, err)
		assert.True(t, got.Release.Managed, c)
		assert.Equal(t, []any{c.name, c.tag, c.guess, c.slowDelete},
			[]any{got.Release.Name, got.Release.Tag(), got.Guess, got.Config[fastDeleteKey] == "false"}, c)
	}
	_, err := ShippedByAKS("latest", time.Time{})
	assert.ErrorContains(t, err, "no version of Kubernetes")
}

func TestAKSVersionsByName(t *testing.T) {
	assert.Equal(t, "aks-1.33", mustLookup(t, " AKS-v1.33.2").Name)
	_, err := Lookup("aks-1.20")
	assert.ErrorContains(t, err, "the table has aks-1.29–aks-1.")
	for _, text := range []string{"aks-1.30–aks-1.32", "aks-1.30-1.32"} {
		some, err := LookupRange(VMSS, text)
		require.NoError(t, err)
		assert.Equal(t, "aks-1.30–aks-1.32", Fold(some))
	}
}

func TestManagedBringsTheSettingsOfAKS(t *testing.T) {
	s, err := Resolve("aks-1.35", map[string]string{"scan-interval": "30s"}, nil, nil)
	require.NoError(t, err)
	assert.True(t, s.Flags.EnforceMinSize)
	assert.True(t, s.Config.FastDelete)
	assert.Equal(t, []Expander{Random}, s.Flags.Expanders)
	assert.Equal(t, 30*time.Second, s.Flags.DelayAfterDelete)

	s, err = Resolve("aks-1.35", map[string]string{"scan-interval": "30s", delayAfterDelete: "2m"}, nil, nil)
	require.NoError(t, err)
	assert.Equal(t, 2*time.Minute, s.Flags.DelayAfterDelete)
	assert.False(t, mustLookup(t, "1.35.1").Defaults().Flags.EnforceMinSize, "upstream is left alone")
}
