package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/scenarios"
)

type settings = map[string]string

func read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(append([]string{"testdata"}, path...)...))
	require.NoError(t, err)
	return string(data)
}

func importConfig(t *testing.T, release string, names ...string) *Result {
	t.Helper()
	var texts []string
	for _, name := range names {
		texts = append(texts, read(t, "config", name))
	}
	if release == "" {
		return importTexts(t, nil, texts...)
	}
	return importTexts(t, []scenarios.Change{{Path: releasePath, Value: release}}, texts...)
}

func poolOf(name string, least, most, vms int, edit ...func(*scenarios.Pool)) scenarios.Pool {
	p := scenarios.NewPool(name)
	p.Min, p.Max, p.VMs = least, most, vms
	for _, f := range edit {
		f(&p)
	}
	return p
}

func sized(cpus scenarios.MilliCPU, gib scenarios.Bytes) func(*scenarios.Pool) {
	return func(p *scenarios.Pool) { p.CPU, p.Memory = cpus*1000, gib<<30 }
}

func ranked(rank int) func(*scenarios.Pool) {
	return func(p *scenarios.Pool) { p.ExpanderPriority = rank }
}

func TestEachShapeOfConfiguration(t *testing.T) {
	type pools = []scenarios.Pool
	guessed := pools{poolOf("pool", 1, 10, 1)}
	profile := settings{
		"scan-interval": "20s", "scale-down-unneeded-time": "7m", "max-scale-down-parallelism": "4",
		"expander": "random", "scale-down-delay-after-delete": "20s",
	}
	cases := map[string]struct {
		release       string
		managed       bool
		flags, config settings
		pools         pools
	}{
		"deployment.yaml": {
			"1.31.5", false, settings{"scan-interval": "20s", "balance-similar-node-groups": "true"}, settings{"vmssCacheTTL": "30"},
			pools{poolOf("livepool", 3, 100, 3), poolOf("batch", 0, 5, 1)},
		},
		"pod-list.json": {"1.28.7", false, settings{"max-node-provision-time": "5m"}, nil, pools{poolOf("workers", 1, 10, 1)}},
		"values.yaml": {
			"1.35.2", false, settings{"expander": "priority", "enforce-node-group-min-size": "true", "scale-down-unneeded-time": "5m"},
			settings{"enableForceDelete": "true", "enableVMSSEtag": "true", "strictCacheUpdates": "true"},
			pools{poolOf("regular", 2, 20, 2, ranked(10)), poolOf("spot-a", 0, 50, 1, ranked(50))},
		},
		"values-inline.yaml": {"1.30.7", false, settings{"scan-interval": "30s"}, nil, guessed},
		"aks-show.json": {
			"1.29.5", true, settings{
				"balance-similar-node-groups": "false", "expander": "random", "max-empty-bulk-delete": "10", "max-graceful-termination-sec": "600",
				"max-node-provision-time": "15m", "max-total-unready-percentage": "45", "new-pod-scale-up-delay": "0s", "ok-total-unready-count": "3",
				"scale-down-delay-after-add": "10m", "scale-down-delay-after-delete": "10s", "scale-down-delay-after-failure": "3m",
				"scale-down-unneeded-time": "7m", "scale-down-unready-time": "20m", "scale-down-utilization-threshold": "0.5", "scan-interval": "10s",
			}, nil,
			pools{poolOf("gpupool", 2, 30, 4, sized(6, 112), func(p *scenarios.Pool) { p.MaxPods, p.Zones = 30, []int{1, 3} })},
		},
		"nodepool-list.json": {
			"1.31.2", true, settings{"scale-down-delay-after-delete": "10s"}, nil,
			pools{poolOf("spot", 0, 40, 6, sized(8, 64), func(p *scenarios.Pool) { p.Spot, p.EvictionPolicy = true, scenarios.EvictDeallocate })},
		},
		"nodepool.yaml":    {"1.33.6", true, settings{"scale-down-delay-after-delete": "10s", "expander": "random"}, nil, pools{poolOf("apps", 1, 9, 5, sized(16, 32))}},
		"profile-cli.json": {"1.36.1", true, profile, nil, guessed},
		"profile-arm.json": {"1.36.1", true, profile, nil, guessed},
		"profile.txt":      {"1.36.1", true, profile, nil, guessed},
		"profile.tf":       {"1.36.1", true, profile, nil, pools{poolOf("apps", 2, 12, 2, sized(8, 32), func(p *scenarios.Pool) { p.Zones = []int{1, 2} })}},
		"azure.json":       {"1.36.1", false, nil, settings{"vmssCacheTTL": "120", "vmssVmsCacheTTL": "600"}, guessed},
		"variables.env":    {"1.36.1", false, nil, settings{"enableFastDeleteOnFailedProvisioning": "true", "vmssVmsCacheTTL": "90"}, guessed},
		"priorities.yaml":  {"1.36.1", false, nil, nil, pools{poolOf("pool", 1, 10, 1, ranked(10))}},
		"status.yaml":      {"1.36.1", false, nil, nil, pools{poolOf("aks-gpupool-29545764-vmss", 1, 25, 7)}},
		"status-text.yaml": {"1.36.1", false, nil, nil, pools{poolOf("aks-gpupool-29545764-vmss", 1, 25, 7)}},
	}
	files, err := os.ReadDir("testdata/config")
	require.NoError(t, err)
	require.Len(t, files, len(cases))
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			r := importConfig(t, "", name)
			s, err := scenarios.Parse(name, r.YAML)
			require.NoError(t, err)
			assert.Equal(t, want.release, s.Autoscaler.Release)
			assert.Equal(t, want.flags, s.Autoscaler.Flags)
			assert.Equal(t, want.config, s.Autoscaler.Config)
			assert.Equal(t, want.pools, s.Pools)
			assert.Equal(t, want.managed, s.Autoscaler.Managed)
			assert.Equal(t, want.managed, strings.Contains(strings.Join(r.Report, ""), "fork"))
			_, err = replay.Run(s, replay.Options{})
			require.NoError(t, err)
			for how, text := range resaved(t, read(t, "config", name)) {
				assert.Equal(t, string(r.YAML), string(importTexts(t, nil, text).YAML), how)
			}
		})
	}
}

// resaved returns a text as editors and shells save it.
func resaved(t *testing.T, text string) map[string]string {
	crlf := strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\n", "\r\n")
	wide := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		encoded, err := unicode.UTF16(order, mark).NewEncoder().String(crlf)
		require.NoError(t, err)
		return encoded
	}
	return map[string]string{
		"CRLF and a BOM":  "\ufeff" + crlf,
		"CR":              strings.ReplaceAll(crlf, "\n", ""),
		"UTF-16LE":        wide(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":        wide(unicode.BigEndian, unicode.UseBOM),
		"a warning first": "WARNING: this command is in preview: see https://example.org\n" + crlf,
		"a code fence":    "```\n" + crlf + "```\n",
	}
}

func TestEnvironmentAndFileByRelease(t *testing.T) {
	late := importConfig(t, "1.31.5", "deployment.yaml", "azure.json")
	assert.Equal(t, settings{"vmssCacheTTL": "30", "vmssVmsCacheTTL": "600"}, late.Scenario.Autoscaler.Config)
	assert.Contains(t, late.Warnings, "the files disagree on vmssCacheTTL: the config file has 120, but AZURE_VMSS_CACHE_TTL overrides it with 30")

	early := importConfig(t, "1.28.6", "deployment.yaml", "azure.json")
	assert.Equal(t, "120", early.Scenario.Autoscaler.Config["vmssCacheTTL"])
	assert.Contains(t, early.Warnings, "AZURE_VMSS_CACHE_TTL is left out: release 1.28.6 does not read it when there is a config file")
	assert.Equal(t, "30", importConfig(t, "1.28.6", "deployment.yaml").Scenario.Autoscaler.Config["vmssCacheTTL"])
}

func TestFilesThatDisagree(t *testing.T) {
	r := importConfig(t, "", "aks-show.json", "status.yaml", "profile.txt", "priorities.yaml", "pod-list.json")
	assert.Subset(t, r.Warnings, []string{
		"the files disagree on scan-interval: file1 has 10s and file3 has 20s, which is used",
		"the files disagree on the max of pool gpupool: file1 has 30 and file2 has 25, which is used",
		"the files disagree on the version: file1 has 1.29.7 and file5 has 1.28.9, which is used",
	})
	assert.Equal(t, poolOf("gpupool", 1, 25, 7, sized(6, 112), ranked(40), func(p *scenarios.Pool) { p.MaxPods, p.Zones = 30, []int{1, 3} }), r.Scenario.Pools[0])
	assert.Empty(t, importTexts(t, nil, "--scan-interval=1m", "scan-interval=60s").Warnings, "one time in two spellings")
}

func TestNearestRelease(t *testing.T) {
	for version, want := range map[string]string{
		"1.28.6": "1.28.6", "1.28.99": "1.28.7", "1.27.0": "1.27.1", "1.31": "1.31.5", "1.21.3": "1.26.0", "1.40.2": "1.36.1", "2.0": "1.36.1",
	} {
		r, _ := nearest(version)
		assert.Equal(t, want, r.Name, version)
	}
	assert.Contains(t, string(importConfig(t, "", "pod-list.json").YAML), "# Guess: the files name 1.28.9, and this is the nearest known release.")
}

func TestFlagsThatUseVariablesOrHaveSlips(t *testing.T) {
	r := importTexts(t, nil, `
name: cluster-autoscaler
args: ["--nodes=$(MIN):9:a", "--scan-interval=$(SCAN)", "--max-inactivity=$(HIDDEN)", --scale-down-unneded-time=2m, --max-failing-time=30]
env: [{name: MIN, value: "2"}, {name: SCAN, value: 20s}, {name: HIDDEN, valueFrom: {secretKeyRef: {name: s, key: k}}}]`)
	assert.Equal(t, 2, r.Scenario.Pools[0].Min)
	assert.Equal(t, settings{"scan-interval": "20s"}, r.Scenario.Autoscaler.Flags)
	assert.Subset(t, r.Warnings, []string{
		"file1: max-inactivity is left out: its value comes from a variable that this file does not show",
		"file1: a flag that no release has is left out; did you mean scale-down-unneeded-time?",
		"file1: max-failing-time is left out: a time needs its unit, as in 30s",
	})
}
