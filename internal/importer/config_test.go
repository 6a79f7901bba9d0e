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
	return importTexts(t, onRelease(release), texts...)
}

func onRelease(name string) []scenarios.Change {
	return []scenarios.Change{{Path: releasePath, Value: name}}
}

// failure returns what keeps the texts from being imported.
func failure(texts ...string) error {
	var im Importer
	for _, text := range texts {
		if err := im.Add("file", strings.NewReader(text)); err != nil {
			return err
		}
	}
	_, err := im.Scenario()
	return err
}

func poolOf(name string, least, most, vms int, edit ...func(*scenarios.Pool)) scenarios.Pool {
	p := scenarios.NewPool(name)
	p.Min, p.Max, p.VMs = least, most, vms
	for _, f := range edit {
		f(&p)
	}
	return p
}

// sized is a pool of managed AKS. Call it after a change to maxPods.
func sized(vmSize string) func(*scenarios.Pool) {
	return func(p *scenarios.Pool) {
		s := scenarios.New()
		s.Autoscaler.Managed, p.VMSize = true, vmSize
		p.CPU, p.Memory, p.GPUs = s.Allocatable(p)
	}
}

func gpuPool(p *scenarios.Pool) {
	p.MaxPods, p.Zones = 30, []int{1, 3}
	sized("Standard_NC6s_v3")(p)
}

func ranked(rank int) func(*scenarios.Pool) {
	return func(p *scenarios.Pool) { p.ExpanderPriority = rank }
}

func TestEachShapeOfConfiguration(t *testing.T) {
	type pools = []scenarios.Pool
	guessed := pools{poolOf("pool", 1, 10, 1)}
	profile := settings{
		"scan-interval": "20s", "scale-down-unneeded-time": "7m", "max-scale-down-parallelism": "4",
	}
	cases := map[string]struct {
		release       string
		managed       bool
		flags, config settings
		pools         pools
	}{
		"deployment.yaml": {
			"1.31.5", false, settings{"scan-interval": "20s", "balance-similar-node-groups": "true"},
			settings{"vmssCacheTTL": "30"},
			pools{poolOf("livepool", 3, 100, 3), poolOf("batch", 0, 5, 1)},
		},
		"pod-list.json": {"1.28.7", false, settings{"max-node-provision-time": "5m"}, nil,
			pools{poolOf("workers", 1, 10, 1)}},
		"values.yaml": {
			"1.35.2", false, settings{"expander": "priority", "enforce-node-group-min-size": "true",
				"scale-down-unneeded-time": "5m"},
			settings{"enableForceDelete": "true", "enableVMSSEtag": "true", "strictCacheUpdates": "true"},
			pools{poolOf("regular", 2, 20, 2, ranked(10)), poolOf("spot-a", 0, 50, 1, ranked(50))},
		},
		"values-inline.yaml": {"1.30.7", false, settings{"scan-interval": "30s"}, nil, guessed},
		"aks-show.json": {
			"aks-1.29", true, settings{
				"balance-similar-node-groups": "false", "expander": "random", "max-empty-bulk-delete": "10",
				"max-graceful-termination-sec": "600",
				"max-node-provision-time":      "15m", "max-total-unready-percentage": "45",
				"new-pod-scale-up-delay":     "0s",
				"ok-total-unready-count":     "3",
				"scale-down-delay-after-add": "10m", "scale-down-delay-after-delete": "10s",
				"scale-down-delay-after-failure": "3m",
				"scale-down-unneeded-time":       "7m", "scale-down-unready-time": "20m",
				"scale-down-utilization-threshold": "0.5", "scan-interval": "10s",
				"daemonset-eviction-for-occupied-nodes": "true", "ignore-daemonsets-utilization": "false",
				"skip-nodes-with-local-storage": "true",
			}, nil,
			pools{poolOf("system", 3, 3, 3, sized("Standard_DS2_v2")), poolOf("gpupool", 2, 30, 4, gpuPool)},
		},
		"nodepool-list.json": {
			"aks-1.31", true, nil, nil,
			pools{poolOf("spot", 0, 40, 6, sized("Standard_E8as_v5"), func(p *scenarios.Pool) {
				const key = "kubernetes.azure.com/scalesetpriority"
				p.Spot, p.EvictionPolicy = true, scenarios.EvictDeallocate
				p.Labels, p.Taints = settings{key: "spot"},
					[]scenarios.Taint{{Key: key, Value: "spot", Effect: scenarios.NoSchedule}}
			})},
		},
		"nodepool.yaml":    {"aks-1.33", true, nil, nil, pools{poolOf("apps", 1, 9, 5, sized("Standard_F16s_v2"))}},
		"profile-cli.json": {"1.36.1", true, profile, nil, guessed},
		"profile-arm.json": {"1.36.1", true, profile, nil, guessed},
		"profile.txt":      {"1.36.1", true, profile, nil, guessed},
		"profile.tf": {"aks-1.36", true, overlaid(profile, settings{"skip-nodes-with-system-pods": "false"}), nil,
			pools{poolOf("apps", 2, 12, 2, sized("Standard_D8s_v5"), func(p *scenarios.Pool) {
				p.Zones, p.Labels = []int{1, 2}, settings{"kubernetes.azure.com/mode": "system"}
			})}},
		"azure.json": {"1.36.1", false, nil, settings{"vmssCacheTTL": "120", "vmssVmsCacheTTL": "600"}, guessed},
		"variables.env": {"1.36.1", false, nil,
			settings{"enableFastDeleteOnFailedProvisioning": "true", "vmssVmsCacheTTL": "90"}, guessed},
		"priorities.yaml":  {"1.36.1", false, nil, nil, pools{poolOf("pool", 1, 10, 1, ranked(10))}},
		"status.yaml":      {"1.36.1", true, nil, nil, pools{poolOf("aks-gpupool-29545764-vmss", 1, 25, 7)}},
		"status-text.yaml": {"1.36.1", true, nil, nil, pools{poolOf("aks-gpupool-29545764-vmss", 1, 25, 7)}},
	}
	files, err := os.ReadDir("testdata/config")
	require.NoError(t, err)
	require.Len(t, files, len(cases))
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			var asked []scenarios.Change
			if want.release == "1.36.1" { // the file names none
				require.ErrorIs(t, failure(read(t, "config", name)), errNoRelease)
				asked = onRelease(want.release)
			}
			r := importTexts(t, asked, read(t, "config", name))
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
				assert.Equal(t, string(r.YAML), string(importTexts(t, asked, text).YAML), how)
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
	assert.Contains(t, late.Warnings,
		"the files disagree on vmssCacheTTL: the config file has 120, but AZURE_VMSS_CACHE_TTL overrides it with 30")

	early := importConfig(t, "1.28.6", "deployment.yaml", "azure.json")
	assert.Equal(t, "120", early.Scenario.Autoscaler.Config["vmssCacheTTL"])
	assert.Contains(t, early.Warnings,
		"AZURE_VMSS_CACHE_TTL is left out: release 1.28.6 does not read it when there is a config file")
	assert.Equal(t, "30", importConfig(t, "1.28.6", "deployment.yaml").Scenario.Autoscaler.Config["vmssCacheTTL"])
}

func TestFilesThatDisagree(t *testing.T) {
	r := importConfig(t, "", "aks-show.json", "status.yaml", "profile.txt", "priorities.yaml", "pod-list.json")
	assert.Subset(t, r.Warnings, []string{
		"the files disagree on scan-interval: file1 has 10s and file3 has 20s, which is used",
		"the files disagree on the max of pool gpupool: file1 has 30 and file2 has 25, which is used",
		"the files disagree on the version: file1 has 1.29.7 and file5 has 1.28.9, which is used",
	})
	p := r.Scenario.Pools[1]
	assert.Equal(t, []any{"gpupool", 1, 25, 7, 40, "Standard_NC6s_v3"},
		[]any{p.Name, p.Min, p.Max, p.VMs, p.ExpanderPriority, p.VMSize})
	assert.False(t, r.Scenario.Autoscaler.Managed, "the cluster has an autoscaler of its own")
	assert.Empty(t, importTexts(t, onRelease("1.31"), "--scan-interval=1m", "scan-interval=60s").Warnings,
		"one time in two spellings")
}

func TestNearestRelease(t *testing.T) {
	for version, want := range map[string]string{
		"1.28.6": "1.28.6", "1.28.99": "1.28.7", "1.27.0": "1.27.1", "1.31": "1.31.5", "1.21.3": "1.26.0",
		"1.40.2": "1.36.1", "2.0": "1.36.1",
	} {
		r, _ := nearest(version)
		assert.Equal(t, want, r.Name, version)
	}
	assert.Contains(t, string(importConfig(t, "", "pod-list.json").YAML),
		"# Guess: the files name 1.28.9, and this is the nearest known release.")
}

func TestFlagsThatUseVariables(t *testing.T) {
	r := importTexts(t, onRelease("1.31"), `
name: cluster-autoscaler
args: ["--nodes=$(MIN):9:a", "--scan-interval=$(SCAN)", "--max-inactivity=$(HIDDEN)"]
env: [{name: MIN, value: "2"}, {name: SCAN, value: 20s}, {name: HIDDEN, valueFrom: {secretKeyRef: {name: s, key: k}}}]`)
	assert.Equal(t, 2, r.Scenario.Pools[0].Min)
	assert.Equal(t, settings{"scan-interval": "20s"}, r.Scenario.Autoscaler.Flags)
	assert.Equal(t, []string{"file1: max-inactivity is left out: its value comes from a variable that this file " +
		"does not show"},
		r.Scenario.Imported.Caveats)
}

func TestWhatWouldNotStartIsAnError(t *testing.T) {
	withArgs := func(tag, args string) string {
		return "image: example.org/cluster-autoscaler:" + tag + "\nargs: [" + args + "]"
	}
	for args, want := range map[string]string{
		"--max-empty-bulk-delete=10":          "release 1.33.6 lacks the flag max-empty-bulk-delete",
		"--node-autoprovisioning-enabled":     "release 1.33.6 lacks the flag node-autoprovisioning-enabled",
		"--scale-down-unneded-time=2m":        "did you mean scale-down-unneeded-time?",
		"--max-failing-time=30":               "line 2: max-failing-time is a time, and lacks a unit",
		"--expander=cheapest":                 "the value of expander is not valid",
		"'--nodes=5:2:a'":                     "a min of 5 above its max of 2",
		"--nodes=a":                           "is not min:max:name",
		"--leader-elect-lease-duration=1s":    "must be longer than",
		"'--nodes=1:2:a', --scan-interval=no": "the value of scan-interval is not valid",
	} {
		err := failure(withArgs("v1.33.6", args))
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "would not start")
	}
	assert.ErrorContains(t, failure(`{"vmType": "vmss", "vmssCacheTTL": "soon"}`), "would not start")
	// A release that is not modelled may well have flags that are not known.
	newer := importTexts(t, nil, withArgs("v1.40.0", "--new-thing=1"))
	assert.Contains(t, newer.Scenario.Imported.Caveats, "a flag is left out: no known release has the flag new-thing")
}
