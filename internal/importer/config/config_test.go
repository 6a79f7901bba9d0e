package config

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// read tells the text's format by itself.
func read(s *Setup, text string) error {
	if err := s.Read(s.NewFile("file"), FormatOf("file", text, false), text); err != nil {
		return err
	}
	return s.Finish("")
}

func TestMergeKeys(t *testing.T) {
	var s Setup
	require.NoError(t, read(&s, "base: &b {minSize: 2, maxSize: 5}\nautoscalingGroups: [{<<: *b, name: "+
		"a, maxSize: 9}]"))
	assert.Equal(t, []Pool{{Name: "a", Min: count("2"), Max: count("9"), Scaling: OwnAutoscaler, ofChart: true}},
		s.Pools)
}

func TestValuesAsToolsWriteThem(t *testing.T) {
	var s Setup
	require.NoError(t, read(&s, `{"vmssCacheTTL": 120.0, "strictCacheUpdates": "TRUE"}`))
	assert.Equal(t, []Setting{{Name: "vmssCacheTTL", Value: "120"}, {Name: "strictCacheUpdates", Value: "true"}},
		s.Config)
}

func TestAnUnknownPriorityIsNotTakenForRegularInSilence(t *testing.T) {
	var s Setup
	require.NoError(t, read(&s, `{"name": "a", "maxCount": 3, "scaleSetPriority": "Spot."}`))
	assert.Equal(t, []Warning{{Text: "a pool's priority is left out: it is neither Regular nor Spot"}}, s.Warnings)
}

func TestCommandLines(t *testing.T) {
	var s Setup
	require.NoError(t, read(&s, "az aks update -g g -n n \\\n  --cluster-autoscaler-profile scan-interval=30s "+
		"expander=priority"))
	assert.Equal(t, []Setting{{Name: "scan-interval", Value: "30s"}, {Name: "expander", Value: "priority"}}, s.Profile)
	require.NoError(t, read(&s, "./cluster-autoscaler --cloud-provider=azure --expander=priority,least-waste "+
		"--scale-down-enabled=false"))
	assert.Equal(t, []Setting{{Name: "expander", Value: "priority,least-waste", File: 1},
		{Name: "scale-down-enabled", Value: "false", File: 1}}, s.Flags)
}

// Only what the allow-list lets through is kept.
func FuzzRead(f *testing.F) {
	paths, err := filepath.Glob("../testdata/[cf]*/*.*")
	require.NoError(f, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		var s Setup
		_ = read(&s, text)
		for _, flag := range slices.Concat(s.Flags, s.Profile) {
			_, err := release.CheckFlag(flag.Name, flag.Value)
			require.NoError(t, err)
		}
		for _, setting := range slices.Concat(s.Flags, s.Profile, s.Config, s.Environment) {
			require.True(t, release.Modelled(setting.Name))
		}
	})
}
