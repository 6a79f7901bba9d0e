package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func tryFiles(im *Importer, changes []scenarios.Change, names ...string) (*Result, error) {
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join("testdata", "files", name)
		}
		if err := im.AddFile(name); err != nil {
			return nil, err
		}
	}
	return im.Scenario(changes...)
}

// importFiles returns the scenario as it opens again. It gives a release only if the files ask for one.
func importFiles(t *testing.T, names ...string) *scenarios.Scenario {
	t.Helper()
	r, err := tryFiles(new(Importer), nil, names...)
	if err != nil {
		require.ErrorIs(t, err, errNoRelease)
		r, err = tryFiles(new(Importer), onRelease("1.33.4"), names...)
		require.NoError(t, err)
	}
	assert.NotRegexp(t, canary, fmt.Sprint(string(r.YAML), r.Warnings, r.Report))
	s, err := scenarios.Parse("imported", r.YAML)
	require.NoError(t, err)
	return s
}

// gist has what most rows of a table need to tell of a scenario.
func gist(s *scenarios.Scenario) string {
	text := s.Autoscaler.Release
	for _, p := range s.Pools {
		text += fmt.Sprintf("; %s %d..%d at %d", p.Name, p.Min, p.Max, p.VMs)
		if p.VMSize != "" {
			text += " " + strings.TrimPrefix(p.VMSize, "Standard_")
		}
		if len(p.Zones) > 0 {
			text += fmt.Sprint(" zones ", p.Zones)
		}
	}
	if all := overlaid(s.Autoscaler.Flags, s.Autoscaler.Config); len(all) > 0 {
		text += "; " + strings.TrimPrefix(fmt.Sprint(all), "map")
	}
	return text
}

func TestEachKindOfFile(t *testing.T) {
	const viaHelm = "1.31.5; workers 2..20 at 2; [scan-interval:30s vmssCacheTTL:45]"
	for name, want := range map[string]string{
		"aks-1.35.6.json":    "aks-1.35; workers 1..120 at 86 D4s_v5; [scan-interval:10s]",
		"arm.json":           "aks-1.31; main 3..12 at 4; [scan-interval:20s]",
		"comment.tf":         "1.33.4; user 3..40 at 3 D4s_v5",
		"fixed-and-zones.tf": "aks-1.30; system 3..3 at 3 D2s_v5; user 3..40 at 3 D4s_v5 zones [1 2 3]",
		"variables":          "aks-1.31; main 3..40 at 3 D8s_v5",
		"plan.json": "aks-1.32; system 2..2 at 2 D2s_v5; web 3..40 at 3 D4s_v5; " +
			"[expander:least-waste ok-total-unready-count:3]",
		"helm.tf":              "1.31.5; workers 2..20 at 2; [scan-interval:30s]",
		"helm-set.tf":          viaHelm,
		"helm-command.txt":     viaHelm,
		"argo.yaml":            viaHelm,
		"flux.yaml":            viaHelm,
		"old-replicaset.yaml":  "1.31.5; live 3..100 at 3",
		"status-pasted.txt":    "1.33.4; aks-main-11111111-vmss 2..7 at 3",
		"status-described.txt": "1.33.4; aks-work-12345678-vmss 2..20 at 7",
		"scale-sets.json":      "1.33.4; workers 0..30 at 6 D8s_v5 zones [2]",
		"stack": "aks-1.33; system 2..2 at 2 D2s_v5; zone1 0..5 at 1 E4s_v5 zones [1]; " +
			"zone2 0..5 at 1 E4s_v5 zones [2]; " +
			"cheap 0..8 at 1 D4s_v5; web 1..40 at 1 D8s_v5; [scale-down-unneeded-time:7m scan-interval:20s]",
	} {
		t.Run(name, func(t *testing.T) {
			s := importFiles(t, name)
			assert.ElementsMatch(t, strings.Split(want, "; "), strings.Split(gist(s), "; "))
			assert.Empty(t, decisionsOf(t, s), "a cluster at rest stays so")
			if filepath.Ext(name) != "" {
				for how, text := range resaved(t, read(t, "files", name)) {
					again := importTexts(t, onRelease(s.Autoscaler.Release), text) // with no name to go by
					assert.Equal(t, gist(s), gist(again.Scenario), how)
				}
			}
		})
	}
}

// decisionsOf returns the pools that a run scales up.
func decisionsOf(t *testing.T, s *scenarios.Scenario) (pools []string) {
	h, err := replay.Run(s, replay.Options{})
	require.NoError(t, err)
	for _, d := range h.Decisions {
		if d.Kind == history.ScaleUp {
			pools = append(pools, h.Pools[d.Pool].Name)
		}
	}
	return pools
}

func TestFilesThatAreRefused(t *testing.T) {
	for name, wants := range map[string][]string{
		"expr.tf": {"line 2: name", "var.a_name", "line 5: min_count", "var.enabled", "line 8:",
			"var.pools", ".tfvars"},
		"variables/main.tf":        {"var.size", "var.low", "var.high"},
		"variables/prod.tfvars":    {"give the folder"},
		"would-not-start.yaml":     {"1.33.6 lacks the flag max-empty-bulk-delete", "would not start"},
		"profile-expander.txt":     {"expander has a chain, which AKS does not take"},
		"two-clusters.json":        {"prod and dev", "--cluster"},
		"vms-pools.json":           {"pool vms is", "pool vms2 is", "VirtualMachines", "not modelled"},
		"deployment-described.txt": {"kubectl describe", "-o yaml"},
		"main.bicep":               {"Bicep", "az aks show"},
		"pool-table.txt":           {"a table of az", "-o json"},
		"events.txt":               {"events", "kubectl logs"},
		"comment.tf":               {"--release"},
	} {
		_, err := tryFiles(new(Importer), nil, name)
		for _, want := range wants {
			assert.ErrorContains(t, err, want, name)
		}
	}
	for text, want := range map[string]string{
		read(t, "files", "main.bicep"):                          "Bicep",
		"NAME    STATUS   ROLES\nnode0   Ready    agent\n":      "a table of kubectl",
		"  + resource \"azurerm_kubernetes_cluster\" \"a\" {\n": "terraform show -json",
		"module \"aks\" {\n source = \"Azure/aks/azurerm\"\n}": "module.aks is left out: " +
			"its source is not a local folder",
		"duration: 1h\npools: [{max: 3}]":                "a scenario already",
		"locals {\n a = \n}":                             "file: line 2: invalid Terraform",
		`{"kind": "List", "items": [{"kind": "Event"}]}`: "Kubernetes events",
		strings.NewReplacer(`"max_count": 40,`, "", `"node_count": true`, `"max_count": true`).Replace(
			read(t, "files", "plan.json")): "max_count cannot be worked out: it is known only after apply",
		strings.Replace(read(t, "files", "arm.json"), `, "defaultValue": 12`, "", 1): "maxCount cannot be worked out",
		strings.Replace(read(t, "files", "helm-set.tf"), "= 20", "= var.most", 1):    "it needs var.most",
	} {
		assert.ErrorContains(t, failure(text), want)
	}
}

func TestTerraformGivesWhatNodesAreLike(t *testing.T) {
	s := importFiles(t, "stack")
	pool := func(name string) scenarios.Pool { return s.Pools[s.PoolIndex(name)] }
	assert.Equal(t, "[CriticalAddonsOnly=true:NoSchedule]", fmt.Sprint(pool("system").Taints))
	assert.Equal(t, "[kubernetes.azure.com/scalesetpriority=spot:NoSchedule]", fmt.Sprint(pool("cheap").Taints))
	assert.Equal(t, settings{"team": "data", "kubernetes.azure.com/mode": "user"}, pool("zone2").Labels)
	assert.Equal(t, scenarios.ScaleDownDeallocate, pool("web").ScaleDownMode)
	assert.Equal(t, []int{30, 30}, []int{pool("system").MaxPods, pool("zone1").MaxPods}, "the default of Azure CNI")
	assert.Empty(t, s.Imported.Caveats)
}

func TestLaterValuesReplaceTheListOfPools(t *testing.T) {
	r := importTexts(t, nil, read(t, "config", "values.yaml"),
		"autoscalingGroups: [{name: regular, minSize: 2, maxSize: 20}]")
	assert.Len(t, r.Scenario.Pools, 1)
	assert.Contains(t, r.Warnings, "file2: pool spot-a is left out: its autoscalingGroups replace those of an "+
		"earlier file")
}

func TestAPoolWithARandomName(t *testing.T) {
	r := importTexts(t, onRelease("aks-1.33"),
		strings.Replace(read(t, "files", "comment.tf"), `= "user"`, `= "u${random_id.a.hex}"`, 1))
	assert.Equal(t, "aks-1.33; user 3..40 at 3 D4s_v5", gist(r.Scenario))
	assert.Contains(t, r.Warnings[0], "random_id.a")
}

func TestWhichVariablesAFolderTakes(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/files/variables")))
	write := func(name, text string) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return filepath.Join(dir, name)
	}
	dev := write("dev.tfvars", "high = 5")
	_, err := tryFiles(new(Importer), nil, dir)
	require.ErrorContains(t, err, "several environments")
	write("terraform.tfvars", "high = 7\nlow = 2")
	assert.Equal(t, "aks-1.31; main 2..5 at 2 D8s_v5", gist(importFiles(t, dev, dir)),
		"a named file outranks the others, in any order")

	s := importFiles(t, filepath.Join(dir, "main.tf"), filepath.Join(dir, "variables.tf"))
	assert.Equal(t, []string{"main.tf: terraform.tfvars is left out, though Terraform would load it; give the folder"},
		s.Imported.Caveats)
}

func TestChoosingACluster(t *testing.T) {
	r, err := tryFiles(&Importer{Cluster: "dev"}, nil, "two-clusters.json")
	require.NoError(t, err)
	assert.Equal(t, "aks-1.33; dev 1..3 at 1 B2s", gist(r.Scenario))
	_, err = tryFiles(&Importer{Cluster: "test"}, nil, "aks-1.35.6.json")
	require.ErrorContains(t, err, "--cluster names no cluster")

	const two = `resource "azurerm_kubernetes_cluster" "c" {
	  for_each = toset(["east", "west"])
	  name = each.key
	  kubernetes_version = "1.33"
	}
	resource "azurerm_kubernetes_cluster_node_pool" "p" {
	  for_each = azurerm_kubernetes_cluster.c
	  kubernetes_cluster_id = each.value.id
	  name = each.value.name
	  node_count = 2
	}`
	require.ErrorContains(t, failure(two), `east (azurerm_kubernetes_cluster.c["east"]) and west`)
	im := &Importer{Cluster: "west"}
	require.NoError(t, im.Add("two.tf", strings.NewReader(two)))
	r, err = im.Scenario()
	require.NoError(t, err)
	assert.Equal(t, "aks-1.33; west 2..2 at 2", gist(r.Scenario))

	aks, list, own := read(t, "files", "aks-1.35.6.json"), read(t, "files", "listing.yaml"),
		read(t, "files", "old-replicaset.yaml")
	assert.ErrorContains(t, failure(aks, strings.Replace(aks, "prod", "test", 1)), "prod and test")
	assert.ErrorContains(t, failure(list, strings.ReplaceAll(list, "MC_shop", "MC_test")), "MC_shop and MC_test")
	assert.ErrorContains(t, failure(`{"nodeResourceGroup": "MC_test", `+aks[1:], list), "two clusters")
	assert.ErrorContains(t, failure(own, strings.Replace(own, "{name: cluster-autoscaler}", "{name: second}", 1)),
		"2 autoscalers")
}

func TestAFormatCanBeGiven(t *testing.T) {
	const text = "{name: a, minCount: 1, maxCount: 3} # as in: --nodes=1:3:a"
	require.Error(t, new(Importer).Add("file", strings.NewReader(text)))
	im := &Importer{Format: func(string) config.Format { return config.YAML }}
	assert.NoError(t, im.Add("file", strings.NewReader(text)))
}

func TestPrioritiesChooseThePool(t *testing.T) {
	s := importFiles(t, "priorities")
	s.Events = []scenarios.Event{{At: time.Minute, Do: scenarios.DoScale, Replicas: 4}}
	assert.Equal(t, []string{"cheap"}, decisionsOf(t, s))
	assert.Empty(t, s.Imported.Caveats)
	s = importFiles(t, "priorities/pools.json", "priorities/priorities.yaml")
	assert.Contains(t, strings.Join(s.Imported.Caveats, ""), "they need expander=priority")
}

func TestAnUnhealthyStatus(t *testing.T) {
	s := importFiles(t, "status-unhealthy.yaml")
	assert.Equal(t, []int{12, 4, 64}, []int{s.Pools[0].VMs, s.Pools[0].FailedVMs, s.Azure.QuotaCores})
	assert.Equal(t, []scenarios.Event{{Do: scenarios.DoNotReady, Pool: s.Pools[0].Name, Count: 7}}, s.Events)
}

func TestAVMsPoolAmongOthers(t *testing.T) {
	s := importFiles(t, "vms-pools.json", "priorities/pools.json")
	assert.Len(t, s.Pools, 2)
	assert.Equal(t, "20s", s.Autoscaler.Flags["scan-interval"])
	assert.Contains(t, s.Imported.Caveats,
		"pool vms2 is left out: it is a VMs pool (type VirtualMachines), which is not modelled")
}

func TestAListing(t *testing.T) {
	s := importFiles(t, "listing.yaml")
	assert.Equal(t, "aks-1.33; data 1..10 at 1 D4s_v5 zones [1]; user 1..10 at 2 D4s_v5 zones [1 2]", gist(s))
	data := s.Pools[0]
	assert.Equal(t, "3860 12288 30 map[team:data] [team=data:NoSchedule]",
		fmt.Sprint(data.CPU, data.Memory>>20, data.MaxPods, data.Labels, data.Taints))
	no := false
	assert.Equal(t, []scenarios.Workload{
		{Name: "agent", Kind: scenarios.DaemonSet, Namespace: "kube-system", CPU: 50, Tolerations: []string{"*"}},
		{
			Name: "db", Replicas: 1, CPU: 2000, NodeSelector: settings{"team": "data"}, Tolerations: []string{"team"},
			Zones:      []int{1},
			OnePerNode: true, Priority: 100, SafeToEvict: &no, LocalStorage: true, TerminationTime: 2 * time.Minute,
		},
		{Name: "debug", Kind: scenarios.BarePod, Replicas: 1, Pools: []string{"user"}, Tolerations: []string{"team"}},
		{
			Name: "web", Namespace: "shop", Replicas: 2, CPU: 600, Memory: 2 << 30, SpreadZones: true,
			DisruptionBudget: &scenarios.DisruptionBudget{MinAvailable: &scenarios.PodCount{N: 50, Percent: true}},
		},
	}, s.Workloads)
	assert.Equal(t, []string{
		"pool other is left out: it is nodes of no scale set or pool, which is not modelled",
		"not modelled, in db: persistent volumes, which may bind a pod to a zone",
	}, s.Imported.Caveats)

	const pools = `[{"name": "user", "enableAutoScaling": false, "count": 2, "availabilityZones": ["1", "2", "3"]},
		{"name": "empty", "enableAutoScaling": true, "count": 0, "minCount": 0, "maxCount": 4}]`
	both := importTexts(t, nil, pools, read(t, "files", "listing.yaml")).Scenario
	assert.Equal(t, "aks-1.33; data 1..10 at 1 D4s_v5 zones [1]; user 2..2 at 2 D4s_v5 zones [1 2 3]; empty 0..4 at 0",
		gist(both))
	assert.Equal(t, []string{"user", "empty"}, both.Workloads[both.WorkloadIndex("debug")].Pools)
}

// The listings of the recordings were written from scenarios, which must come back.
func TestRecordedListings(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/recordings/workloads/*/*.cluster.json.gz")
	require.NoError(t, err)
	require.Len(t, paths, 25)
	for _, path := range paths {
		var recorded struct{ Scenario json.RawMessage }
		data, err := os.ReadFile(strings.Replace(path, ".cluster.json.gz", ".json", 1))
		require.NoError(t, cmp.Or(err, json.Unmarshal(data, &recorded)))
		want, err := scenarios.Parse(path, recorded.Scenario)
		require.NoError(t, err)
		path, err = filepath.Abs(path)
		require.NoError(t, err)
		got := importFiles(t, path)
		for _, p := range slices.DeleteFunc(want.Pools, func(p scenarios.Pool) bool { return p.VMs == 0 }) {
			q := got.Pools[got.PoolIndex(p.Name)]
			assert.Equal(t, fmt.Sprint(p.VMs, p.CPU, p.Memory, p.MaxPods, p.Labels, p.Taints, p.Spot),
				fmt.Sprint(q.VMs, q.CPU, q.Memory, q.MaxPods, q.Labels, q.Taints, q.Spot), path)
		}
		for _, w := range want.Workloads {
			if w.Replicas > 0 || w.Kind == scenarios.DaemonSet {
				assert.Contains(t, got.Workloads, w, path)
			}
		}
		assert.Equal(t, want.Kubernetes.TolerationTime, got.Kubernetes.TolerationTime, path)
	}
}

// largeListing is too large to be held whole, and has the autoscaler's own pod.
func largeListing(nodes, pods int) string {
	var items []string
	for i := range nodes {
		items = append(items, fmt.Sprintf(`{"kind": "Node", "metadata": {"name": "n%d", "labels": {"agentpool": "a"}},
			"status": {"allocatable": {"cpu": "64", "memory": "64Gi", "pods": "110"}}}`, i))
	}
	for i := range pods {
		items = append(items, fmt.Sprintf(`{"kind": "Pod", "metadata": {"name": "p%d",
			"ownerReferences": [{"kind": "StatefulSet", "name": "s%d", "controller": true}]},
			"spec": {"nodeName": "n%d", "containers": [{"resources": {"requests": {"cpu": "%dm"}}}]}}`,
			i, i/2, i%nodes, 100+i/2%3))
	}
	items = append(items, `{"kind": "Service", "spec": {"selector": {"matchLabels": "x"}}}`,
		`{"kind": "Pod", "metadata": {"name": "scaler"},
		"spec": {"containers": [{"image": "cluster-autoscaler:v1.31.5", "args": ["--nodes=1:6000:a"]}]}}`)
	return "WARNING: a line of the tool's\n{\"apiVersion\": \"v1\", \"items\": [\n" + strings.Join(items, ",\n") +
		"\n], \"kind\": \"List\"}\n"
}

func TestALargeListingIsReadAsAStream(t *testing.T) {
	text := largeListing(100, 4200)
	require.Greater(t, len(text), glance)
	s := importTexts(t, nil, text).Scenario
	assert.Equal(t, "1.31.5; a 1..6000 at 100", gist(s))
	var replicas []int
	for _, w := range s.Workloads {
		replicas = append(replicas, w.Replicas)
	}
	assert.Equal(t, []int{1400, 1400, 1400, 1}, replicas)
	assert.ErrorContains(t, failure(text[:len(text)/2]), "the listing is cut short")
	assert.ErrorContains(t, failure(strings.Replace(text, `"p4000"`, password, 1)), "line 12201 or below: invalid JSON")
	assert.ErrorContains(t, failure(strings.Replace(text, `"64Gi"`, `"lots"`, 1)), "a Node has a quantity")
}

func BenchmarkLargestListing(b *testing.B) {
	text := largeListing(5000, 150_000)
	for b.Loop() {
		require.NoError(b, failure(text))
	}
}

func TestDemand(t *testing.T) {
	s := importFiles(t, "demand.csv")
	assert.Equal(t, 24*time.Hour, s.Duration)
	assert.Equal(t, []any{"web", 82}, []any{s.Workloads[0].Name, s.Workloads[0].Replicas})
	assert.Equal(t, scenarios.Event{At: 5 * time.Minute, Do: scenarios.DoScale, Workload: "web", Replicas: 88},
		s.Events[0])
	assert.Len(t, s.Events, 276, "a sample that changes nothing is no event")
	assert.Contains(t, s.Imported.Guesses, "workloads.web.cpu")

	s = importFiles(t, "aks-1.35.6.json", "demand.csv")
	peak := slices.MaxFunc(s.Events, func(a, b scenarios.Event) int { return cmp.Compare(a.Replicas, b.Replicas) })
	assert.LessOrEqual(t, peak.Replicas, s.Pools[0].Max*int(s.Pools[0].CPU/s.Workloads[0].CPU),
		"a guess starves no pod")

	s = importFiles(t, "listing.yaml", "range-query.json")
	web := s.Workloads[s.WorkloadIndex("web")]
	assert.Equal(t, []any{4, 3, scenarios.MilliCPU(600)}, []any{len(s.Workloads), web.Replicas, web.CPU})
	assert.Equal(t, []scenarios.Event{
		{At: 2 * time.Minute, Do: scenarios.DoScale, Workload: "web", Replicas: 9},
		{At: 4 * time.Minute, Do: scenarios.DoScale, Workload: "web", Replicas: 4},
	}, s.Events)

	cores := "Time,\"sum(requests{resource=\"\"cpu\"\",app=\"\"web\"\"})\"\n1798416000000,6\n1798416060000,6.1\n"
	s = importTexts(t, nil, read(t, "files", "listing.yaml"), cores).Scenario
	assert.Equal(t, []int{10, 11}, []int{s.Workloads[s.WorkloadIndex("web")].Replicas, s.Events[0].Replicas})
}

func TestADenseDemandKeepsItsPeaks(t *testing.T) {
	text := []byte("Time,web\n")
	for i := range 30_000 {
		text = fmt.Appendf(text, "%d,%d\n", 1798416000+15*i, i%2+100*min(1, i/29_999))
	}
	s := importTexts(t, onRelease("1.33"), string(text)).Scenario
	assert.LessOrEqual(t, len(s.Events), 20_000)
	assert.Equal(t, 101, s.Events[len(s.Events)-1].Replicas)
	assert.Contains(t, s.Imported.Caveats[0], "the peak of each")
}
