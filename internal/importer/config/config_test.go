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

func TestSizes(t *testing.T) {
	for name, want := range map[string][2]int{
		"Standard_D4s_v3": {4, 16}, "standard_d8ads_v5": {8, 32}, "Standard_D16lds_v5": {16, 32}, "Standard_DS3_v2": {4, 14},
		"Standard_D13_v2": {8, 56}, "Standard_E16-4ds_v5": {4, 128}, "Standard_F8s_v2": {8, 16}, "Standard_F8as_v6": {8, 32},
		"Standard_B2s": {2, 4}, "Standard_B4ms": {4, 16}, "Standard_B2ats_v2": {2, 1}, "Standard_L8s_v3": {8, 64}, "Standard_A4m_v2": {4, 32},
		"Standard_NC4as_T4_v3": {4, 28}, "Standard_NC24ads_A100_v4": {24, 220},
	} {
		assert.Equal(t, &Size{Name: name, CPUs: want[0], MiB: want[1] << 10}, parseSize(name))
	}
	assert.True(t, parseSize("Standard_M128ms").Guessed)
	assert.Nil(t, parseSize("var.size"))
	assert.Nil(t, parseSize("Standard_D0_v3"))
}

func TestMergeKeys(t *testing.T) {
	var s Setup
	require.NoError(t, s.Read(0, "base: &b {minSize: 2, maxSize: 5}\nautoscalingGroups: [{<<: *b, name: a, maxSize: 9}]"))
	assert.Equal(t, []Pool{{Name: "a", Min: count("2"), Max: count("9")}}, s.Pools)
}

func TestValuesAsToolsWriteThem(t *testing.T) {
	var s Setup
	require.NoError(t, s.Read(0, `{"vmssCacheTTL": 120.0, "strictCacheUpdates": "TRUE"}`))
	assert.Equal(t, []Setting{{Name: "vmssCacheTTL", Value: "120"}, {Name: "strictCacheUpdates", Value: "true"}}, s.Config)
}

func TestAnUnknownPriorityIsNotTakenForRegularInSilence(t *testing.T) {
	var s Setup
	require.NoError(t, s.Read(0, `{"name": "a", "maxCount": 3, "scaleSetPriority": "Spot."}`))
	assert.Equal(t, []Warning{{Text: "a pool's priority is left out: it is neither Regular nor Spot"}}, s.Warnings)
}

func TestCommandLines(t *testing.T) {
	var s Setup
	require.NoError(t, s.Read(0, "az aks update -g g -n n \\\n  --cluster-autoscaler-profile scan-interval=30s expander=priority"))
	assert.Equal(t, []Setting{{Name: "scan-interval", Value: "30s"}, {Name: "expander", Value: "priority"}}, s.Profile)
	require.NoError(t, s.Read(0, "./cluster-autoscaler --cloud-provider=azure --expander=priority,least-waste --scale-down-enabled=false"))
	assert.Equal(t, []Setting{{Name: "expander", Value: "priority,least-waste"}, {Name: "scale-down-enabled", Value: "false"}}, s.Flags)
}

// Only what the allow-list lets through is kept.
func FuzzRead(f *testing.F) {
	paths, err := filepath.Glob("../testdata/config/*")
	require.NoError(f, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		var s Setup
		_ = s.Read(0, text)
		for _, flag := range slices.Concat(s.Flags, s.Profile) {
			_, err := release.CheckFlag(flag.Name, flag.Value)
			require.NoError(t, err)
		}
		for _, setting := range slices.Concat(s.Flags, s.Profile, s.Config, s.Environment) {
			require.True(t, release.Modelled(setting.Name))
		}
	})
}
