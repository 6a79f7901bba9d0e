package replay_test

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/proptest"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestMain(m *testing.M) { proptest.Main(m) }

// oddFlags are values at the edges of what the flags allow.
var oddFlags = [][]string{
	{"scan-interval", "1s", "1500ms", "1m"},
	{"frequent-loops-enabled", "true", "false"},
	{"expander", "least-waste", "most-pods", "random"},
	{"balance-similar-node-groups", "true"},
	{"parallel-scale-up", "true"},
	{"salvo-scale-up", "true"},
	{"enforce-node-group-min-size", "true"},
	{"scale-up-from-zero", "false"},
	{"max-nodes-total", "1", "12"},
	{"cores-total", "'0:0'", "'16:60'"},
	{"max-node-provision-time", "0s", "3m"},
	{"max-node-startup-time", "0s", "1m"},
	{"ok-total-unready-count", "0"},
	{"initial-node-group-backoff-duration", "0s"},
	{"scale-down-utilization-threshold", "0.8", "1", "100"},
	{"scale-down-unneeded-time", "0s", "20s", "2m"},
	{"scale-down-unready-time", "0s", "1m"},
	{"scale-down-delay-after-add", "0s", "1m"},
	{"scale-down-delay-type-local", "true"},
	{"unremovable-node-recheck-timeout", "0s", "30s"},
	{"max-scale-down-parallelism", "1", "2"},
	{"max-drain-parallelism", "0", "3"},
	{"parallel-drain", "true", "false"},
	{"node-delete-delay-after-taint", "0s", "1m"},
	{"node-deletion-batcher-interval", "15s"},
	{"node-deletion-candidate-ttl", "1h"},
	{"max-graceful-termination-sec", "0"},
	{"max-inactivity", "0s", "1m"},
	{"leader-elect", "false"},
	{"ignore-daemonsets-utilization", "true"},
	{"blocking-system-pod-distruption-timeout", "7m"},
	{"node-info-cache-expire-time", "2m"},
	{"min-replica-count", "0", "4"},
	{"drain-priority-config", "'0:20,5:60'"},
	{"status-taint", "team"},
}

// realNodes and realPods are keys that a pool or a workload may have. Each line is drawn by itself.
var (
	realNodes = [][]string{
		{"zones: [1]", "zones: [2]", "zones: [1, 2, 3]"},
		{"gpus: 2, gpuTime: 90s", "gpus: 1, gpuTime: 20m, labels: {accelerator: a, kubernetes.azure.com/accelerator: a}", "labels: {team: a}"},
		{"taints: ['team=a:NoSchedule']", "vmSize: Standard_D8s_v3", "maxPods: 5"},
	}
	realPods = [][]string{
		{"spreadZones: true", "spreadZones: true, onePerNode: true", "onePerNode: true", "zones: [1]"},
		{"disruptionBudget: {maxUnavailable: 1}", "disruptionBudget: {minAvailable: 50%}", "namespace: kube-system", "kind: Pod"},
		{"priority: -100", "priority: 5", "safeToEvict: true", "localStorage: true"},
		{"tolerations: [team]", "tolerations: [team], nodeSelector: {team: a}", "gpus: 1"},
	}
)

// oddWorld draws a few pools and workloads, odd flags, and things that go wrong at awkward times.
func oddWorld(t *rapid.T) string {
	pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "") }
	upTo := func(n int) int { return rapid.IntRange(0, n).Draw(t, "") }
	list := func(n int, item func(i int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		return strings.Join(items, ", ")
	}
	var flags []string
	for _, odd := range oddFlags {
		if upTo(2) == 2 {
			flags = append(flags, odd[0]+": "+pick(odd[1:]...))
		}
	}
	pools, workloads, plain := 1+upTo(2), 1+upTo(2), upTo(2) == 0
	some := func(lines [][]string) (keys string) {
		for _, line := range lines {
			if !plain && upTo(1) == 1 {
				keys += ", " + pick(line...)
			}
		}
		return keys
	}
	daemonSet := pick("", ", {name: ds, kind: DaemonSet, cpu: 600m}",
		", {name: ds, kind: DaemonSet, cpu: 1, zones: [1], priority: -20}")
	// Large pools span several blocks, and like workloads make uniform pools.
	size, likeCPU := 1+9*upTo(1), pick("", "450m", "900m")
	return fmt.Sprintf("{duration: 40m, autoscaler: {%s, flags: {%s}}, azure: {%s}, pools: [%s], workloads: [%s], events: [%s], faults: [%s]}",
		pick("release: 1.36.1", "release: 1.28.6", "release: 1.30.3", "release: 1.26.8",
			"release: 1.33.4", "provider: clusterAPI",
			"provider: clusterAPI, release: 1.19.1", "provider: agentPool, release: 1.3.5"),
		strings.Join(flags, ", "),
		pick("client: instant", "callTime: 3s", "createTime: 0s, deleteTime: 0s"),
		list(pools, func(i int) string {
			return fmt.Sprintf("{name: p%d, min: %d, max: %d, vms: %d, cpu: %s%s}",
				i, upTo(2), 12*size, upTo(9)*size, pick("4", "8"), some(realNodes))
		}),
		list(workloads, func(i int) string {
			return fmt.Sprintf("{name: w%d, replicas: %d, cpu: %s, terminationTime: %s, pools: [%s]%s}",
				i, upTo(30)*size, cmp.Or(likeCPU, pick("900m", "0", "1500m", "3")), pick("0s", "40s"), pick("", "p0", fmt.Sprint("p", i%pools)), some(realPods))
		})+daemonSet,
		list(upTo(8), func(int) string {
			pool := fmt.Sprint("pool: p", upTo(pools-1))
			scale := fmt.Sprintf("scale, workload: w%d, replicas: %d", upTo(workloads-1), upTo(30)*size)
			return fmt.Sprintf("{at: %ds, do: %s}", 5*upTo(300),
				pick(scale, scale, "restart", "notReady, count: 2, "+pool, "ready, count: 2, "+pool,
					"setCapacity, capacity: 4, "+pool))
		}),
		list(upTo(3), func(int) string {
			from := 5 * upTo(300)
			return fmt.Sprintf("{from: %ds, until: %ds, api: %s}", from, from+5+5*upTo(100),
				pick("kubernetes, effect: drop", "kubernetes, effect: reset",
					"kubernetes, effect: refuse", "listVMs, effect: reject",
					"deleteInstances, effect: fail", "deleteInstances, effect: hang", "setCapacity, effect: fail", "setCapacity, effect: neverRegister"))
		}))
}

// requireSnapshotsAgree holds the incremental snapshot to the plain one's history. Each run is
// traced, and so checks the components' invariants after every iteration. The remarks are
// compared too, as a wrong set of unneeded nodes may never show in a call.
func requireSnapshotsAgree(t require.TestingT, s *scenarios.Scenario, world string) {
	run := func(plain, listen bool) (h *history.History, remarks []history.Remark) {
		options := replay.Options{PlainSnapshot: plain, Trace: true}
		if listen {
			options.Listener = func(r history.Remark) { remarks = append(remarks, r) }
		}
		h, err := replay.Run(s, options)
		require.NoError(t, err)
		return h, remarks
	}
	want, wantRemarks := run(true, true)
	_, remarks := run(false, true)
	for i := range min(len(wantRemarks), len(remarks)) {
		if !reflect.DeepEqual(&wantRemarks[i], &remarks[i]) {
			require.Equal(t, wantRemarks[i], remarks[i], world)
		}
	}
	require.Equal(t, len(wantRemarks), len(remarks), world)

	got, _ := run(false, false) // only without a listener are iterations skipped
	require.Equal(t, want.Notes, got.Notes, world)
	require.Equal(t, want.Reached.Missing(), got.Reached.Missing(), world)
	require.Equal(t, want.Digest(), got.Digest(), world)
}

func TestSnapshotsAgreeInOddWorlds(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		world := oddWorld(r)
		requireSnapshotsAgree(r, parse(t, world), world)
	})
}

// Each of these needs one of the reasons to work a result out again or not to skip, and is too rare to be drawn.
func TestSnapshotsAgreeInRareWorlds(t *testing.T) {
	for name, world := range map[string]string{
		"upcoming nodes stop standing in for nodes": `{duration: 40m, autoscaler: {flags: {max-node-provision-time: 3m}}, pools: [{max: 12, vms: 0}], workloads: [{cpu: 3}],
			events: [{at: 0s, do: setCapacity, capacity: 4}, {at: 185s, do: notReady, count: 2}, {at: 0s, do: scale, replicas: 30}]}`,
		"the set is forgotten just after it grew": `{duration: 40m, autoscaler: {provider: agentPool, release: 1.3.5, flags: {scan-interval: 1m}}, azure: {createTime: 0s, deleteTime: 0s},
			pools: [{name: a, min: 1, max: 120, vms: 20, cpu: 8}, {name: b, max: 120, vms: 70}, {name: c, max: 120, vms: 50}], workloads: [{replicas: 10, cpu: 450m, pools: [a]}],
			events: [{at: 20m, do: notReady, count: 2, pool: c}], faults: [{from: 155s, until: 390s, api: listVMs, effect: reject},
			{from: 30s, until: 70s, api: kubernetes, effect: reset}, {from: 930s, until: 1235s, api: kubernetes, effect: reset}]}`,
		"empty nodes push others over the limit": `{duration: 20m, autoscaler: {flags: {max-scale-down-parallelism: 1, max-drain-parallelism: 0, frequent-loops-enabled: false, scale-down-unneeded-time: 1m}},
			pools: [{name: a, max: 40, vms: 40}, {name: b, max: 9, vms: 3}], workloads: [{name: x, replicas: 160, cpu: 1, pools: [a]}, {name: y, replicas: 3, cpu: 3, pools: [b]}],
			events: [{at: 0s, do: scale, workload: x, replicas: 40}, {at: 5m, do: scale, workload: y, replicas: 0}]}`,
		"a tainted node still has pods to move": `{duration: 30m, autoscaler: {release: 1.26.8, flags: {node-delete-delay-after-taint: 20m, scale-down-unneeded-time: 1m}},
			pools: [{max: 2, vms: 2}], workloads: [{replicas: 8, cpu: 1}], events: [{at: 0s, do: scale, replicas: 2}, {at: 3m, do: scale, replicas: 5}]}`,
		"pending pods take the last room": `{duration: 40m, azure: {client: instant}, pools: [{max: 12, vms: 2}], workloads: [{replicas: 3, cpu: 900m, terminationTime: 40s}],
			autoscaler: {release: 1.26.8, flags: {scan-interval: 1s, max-node-provision-time: 0s, scale-down-utilization-threshold: 1, max-inactivity: 1m}},
			events: [{at: 10s, do: setCapacity, capacity: 4}, {at: 0s, do: setCapacity, capacity: 4}],
			faults: [{from: 1500s, until: 1865s, api: kubernetes, effect: refuse}, {from: 1110s, until: 1260s, api: deleteInstances, effect: fail}]}`,
		"a deletion ends and leaves its node as it was": `{duration: 40m, azure: {client: instant}, pools: [{name: a, max: 12, vms: 0}, {name: b, max: 12, vms: 0}, {name: c, max: 12, vms: 0}],
			autoscaler: {flags: {salvo-scale-up: true, initial-node-group-backoff-duration: 0s, scale-down-unneeded-time: 0s, scale-down-delay-type-local: true,
			max-scale-down-parallelism: 2, max-drain-parallelism: 0, node-delete-delay-after-taint: 1m, leader-elect: false}},
			workloads: [{name: x, cpu: 900m, terminationTime: 40s}, {name: y, replicas: 3, cpu: 900m}],
			events: [{at: 0s, do: scale, workload: x, replicas: 22}, {at: 1085s, do: scale, workload: x, replicas: 2}, {at: 0s, do: restart}],
			faults: [{from: 1320s, until: 1390s, api: deleteInstances, effect: hang}, {from: 245s, until: 400s, api: setCapacity, effect: neverRegister}]}`,
		"one node comes as another goes": `{duration: 10m, autoscaler: {release: 1.28.6, flags: {max-node-provision-time: 25s}}, azure: {createTime: 10s},
			kubernetes: {registerTime: 85s, ghostTime: 0s}, pools: [{max: 9, vms: 2}], workloads: [{replicas: 1, cpu: 3}],
			events: [{at: 30s, do: setCapacity, capacity: 3}, {at: 125s, do: evict, ids: [1]}]}`,
		"a request is open and no pod waits": `{duration: 5m, azure: {listDelay: 80s}, pools: [{max: 9, vms: 1}], workloads: [{replicas: 1, cpu: 3}],
			events: [{at: 3s, do: scale, replicas: 2}, {at: 15s, do: scale, replicas: 1}]}`,
		"a pool under its min is backed off": `{duration: 9m, autoscaler: {flags: {enforce-node-group-min-size: true, initial-node-group-backoff-duration: 85s}},
			azure: {client: instant}, pools: [{min: 3, max: 9, vms: 1}], faults: [{api: setCapacity, effect: reject, until: 1m}]}`,
		"a backoff is forgotten early": `{duration: 9m, autoscaler: {flags: {node-group-backoff-reset-timeout: 85s}}, azure: {client: instant}, pools: [{max: 9, vms: 1}],
			workloads: [{replicas: 2, cpu: 3}], events: [{at: 15s, do: scale, replicas: 1}], faults: [{api: setCapacity, effect: reject}]}`,
		"a node stops counting as not started": `{duration: 20m, autoscaler: {flags: {max-node-startup-time: 65s, ok-total-unready-count: 0, max-total-unready-percentage: 1}},
			pools: [{max: 9, vms: 2}], events: [{at: 0s, do: setCapacity, capacity: 3}, {at: 122s, do: notReady, count: 1}, {at: 215s, do: ready, count: 1}]}`,
		"the first short gap follows slow iterations": `{duration: 40m, autoscaler: {patches: [guarded]}, faults: [{api: listVMs, effect: slow, until: 20m, after: 2m}],
			pools: [{name: a, min: 1, max: 27, vms: 7}, {name: b, min: 2, max: 3, vms: 3}, {name: c, min: 1, max: 26, vms: 13, failedVMs: 3, spot: true}]}`,
		"a VM becomes overdue": `{duration: 9m, autoscaler: {flags: {max-node-provision-time: 85s}}, pools: [{max: 9, vms: 1, failedVMs: 1}], workloads: [{replicas: 1, cpu: 3}]}`,
		"soft taints take several iterations": `{duration: 20m, autoscaler: {flags: {node-deletion-candidate-ttl: 1h, max-bulk-soft-taint-count: 1}},
			pools: [{max: 9, vms: 9}], events: [{at: 3m, do: restart}]}`,
		"the last node of a block goes": `{duration: 40m, autoscaler: {release: 1.26.8, flags: {max-node-provision-time: 0s}}, pools: [{max: 99, vms: 33}],
			workloads: [{replicas: 33, cpu: 3}], events: [{at: 15s, do: evict, ids: [32]}]}`,
		"the provider comes to own a node": `{duration: 40m, autoscaler: {release: 1.28.6}, pools: [{max: 120, vms: 0}], workloads: [{cpu: 450m}],
			events: [{at: 0s, do: setCapacity, capacity: 4}, {at: 495s, do: scale, replicas: 100}, {at: 475s, do: notReady, count: 2}]}`,
		"the provider disowns a node": `{duration: 40m, autoscaler: {flags: {max-node-provision-time: 0s, node-delete-delay-after-taint: 0s}}, azure: {callTime: 3s},
			pools: [{max: 120, vms: 40}], workloads: [{cpu: 900m}], events: [{at: 0s, do: scale, replicas: 10}, {at: 0s, do: notReady, count: 2}]}`,
	} {
		t.Run(name, func(t *testing.T) { requireSnapshotsAgree(t, parse(t, world), world) })
	}
}

func TestSnapshotsAgreeInBuiltinsAndLargeClusters(t *testing.T) {
	require.Equal(t, digests(t, replay.Options{PlainSnapshot: true}), digests(t, replay.Options{}))
}
