package replay_test

// Worlds that several cases share.
const (
	// Six pods of 3 cores: one to a node of "small", five to a node of "large".
	twoSizes = `duration: 1m, pools: [{name: small, max: 4, expanderPriority: 1}, {name: large, max: 9, cpu: 16, memory: 64Gi}],
		workloads: [{cpu: 3}], events: [{at: 3s, do: scale, replicas: 6}]`
	twins = `duration: 1m, pools: [{name: a, max: 9, vms: 1}, {name: b, max: 9, vms: 3, expanderPriority: 1}],
		workloads: [{replicas: 4, cpu: 3}], events: [{at: 3s, do: scale, replicas: 10}]`
	growsByFive = `duration: 1m, pools: [{max: 20, vms: 2}], workloads: [{replicas: 2, cpu: 3}], events: [{at: 3s, do: scale, replicas: 7}]`
	fourIdle    = `duration: 12m, pools: [{min: 1, max: 9, vms: 5}], workloads: [{replicas: 1, cpu: 3}]`
	// Four nodes that are left with one pod each.
	thinned = `duration: 13m, pools: [{min: 1, max: 9, vms: 4}], workloads: [{replicas: 16, cpu: 900m}], events: [{at: 3s, do: scale, replicas: 4}]`
	refused = `duration: 30m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 2, cpu: 3}], faults: [{api: setCapacity, effect: reject}]`
	// Pool "a" scales up while pool "b" has an idle node.
	upAndIdle = `duration: 16m, pools: [{name: a, max: 9, vms: 1}, {name: b, max: 9, vms: 1}],
		workloads: [{replicas: 1, cpu: 3, pools: [a]}], events: [{at: 5m3s, do: scale, replicas: 2}]`
	failedAtMin   = `duration: 17m, pools: [{min: 3, max: 9, vms: 1, failedVMs: 2}], workloads: [{replicas: 1, cpu: 3}]`
	oneUnready    = `duration: 22m, pools: [{max: 9, vms: 2}], workloads: [{replicas: 1, cpu: 3}], events: [{at: 3s, do: notReady, count: 1}]`
	lacksTemplate = `duration: 1m, pools: [{name: a, max: 9, vms: 1}, {name: b, max: 9, vms: 1}], workloads: [{replicas: 1, cpu: 3, pools: [b]}],
		events: [{at: 1s, do: notReady, pool: a, count: 1}, {at: 3s, do: scale, replicas: 2}]`
	restartsIdle = fourIdle + `, events: [{at: 5m, do: restart}]`
)

var flagCases = []loopCase{
	{"least-waste", "flags: {expander: least-waste}", twoSizes, "13s small put 4, 13s large put 1"},
	{"most-pods", "flags: {expander: most-pods}", twoSizes, "13s large put 2"},
	{"least-nodes", "flags: {expander: least-nodes}", twoSizes, "13s large put 2"},
	{"priority", "release: 1.28.6, flags: {expander: priority}", twoSizes, "10s small put 4, 20s large put 1"},
	{"a salvo takes both pools in one iteration", "flags: {expander: priority, salvo-scale-up: true, frequent-loops-enabled: false}", twoSizes,
		"10s small put 4, 10s large put 1"},
	{"no balancing", "flags: {expander: priority}", twins, "13s b put 9"},
	{"balancing", "flags: {expander: priority, balance-similar-node-groups: true}", twins, "13s a put 5, 13s b put 5"},
	{"increases in turn", "release: 1.28.6, flags: {balance-similar-node-groups: true}", twins + ", azure: {callTime: 2s}", "19s a put 5, 21s b put 5"},
	{"increases side by side", "release: 1.28.6, flags: {balance-similar-node-groups: true, parallel-scale-up: true}", twins + ", azure: {callTime: 2s}",
		"19s a put 5, 19s b put 5"},
	{"max-nodes-total", "flags: {max-nodes-total: 5}", growsByFive, "13s put 5"},
	{"a starting node and its placeholder count once", "release: 1.35.0, flags: {max-nodes-total: 4}",
		`duration: 4m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 2, cpu: 3}],
		events: [{at: 2m13s, do: notReady, count: 1}, {at: 3m3s, do: scale, replicas: 9}]`, "10s put 2, 3m13s put 4"},
	{"without a placeholder a starting node can be unneeded", "flags: {scale-down-unready-time: 1m, scale-down-delay-after-add: 0s}",
		`duration: 6m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 2, cpu: 3}],
		events: [{at: 2m33s, do: scale, replicas: 1}, {at: 2m33s, do: notReady, count: 1}]`, "10s put 2, 3m45s delete 1"},
	{"one old pod is enough for a scale-up", "release: 1.28.6", `duration: 1m, pools: [{max: 9}], workloads: [{name: small, cpu: 1}, {name: large, cpu: 3}],
		events: [{at: 3s, do: scale, workload: small, replicas: 1}, {at: 9s, do: scale, workload: large, replicas: 1}]`, "10s put 2"},
	{"start-up sends no request for a node without a taint", "release: 1.28.6, flags: {leader-elect: false}",
		growsByFive + ", faults: [{api: kubernetes, effect: reset, from: 5s}]", "10s put 7"},
	{"what is no group is not lifted to its min", "provider: clusterAPI, flags: {enforce-node-group-min-size: true}",
		"duration: 1m, pools: [{min: 1, max: 9, vms: 0}]", ""},
	{"cores-total", `release: 1.28.6, flags: {cores-total: "0:17"}`, growsByFive, "10s put 4"},
	{"a maximum of 0 is none", `release: 1.34.0, flags: {cores-total: "0:0", memory-total: "0:0"}`, growsByFive, "10s put 7"},
	{"until 1.35", `release: 1.35.0, flags: {cores-total: "0:0"}`, growsByFive, ""},
	{"least-waste with more memory than 64 bits hold", "release: 1.27.8, flags: {expander: least-waste, max-nodes-per-scaleup: 0}",
		`duration: 15s, pools: [{name: a, max: 1, memory: 64Ti}, {name: b, max: 1}], workloads: [{replicas: 262144, cpu: 3, memory: 1Gi}]`, "10s b put 1"},
	{"a woken iteration waits for the last one to end", "loopTime: 5s", `duration: 1m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 1, cpu: 3}],
		events: [{at: 16s, do: scale, replicas: 2}]`, "20s put 2"},
	{"from 1.35 a group without a template holds no other back", "provider: clusterAPI", lacksTemplate, "13s b put 2"},
	{"before that it does", "provider: clusterAPI, release: 1.34.0", lacksTemplate, ""},
	{"memory-total", `flags: {memory-total: "0:96"}`, growsByFive, "13s put 6"},
	{"max-nodes-per-scaleup", "release: 1.28.6, flags: {max-nodes-per-scaleup: 2}", growsByFive, "10s put 4, 20s put 6, 30s put 7"},
	{"new-pod-scale-up-delay", "release: 1.28.6, flags: {new-pod-scale-up-delay: 30s}", growsByFive, "40s put 7"},
	{"a template from the provider holds a system pod", "", "duration: 1m, pools: [{max: 9}], workloads: [{replicas: 12, cpu: 1}]", "10s put 4"},
	{"one from a node does not", "", "duration: 1m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 16, cpu: 1}]", "10s put 4"},
	{"scale-up-from-zero off", "flags: {scale-up-from-zero: false}", "duration: 1m, pools: [{max: 9}], workloads: [{replicas: 1, cpu: 3}]", ""},
	{"large pods are packed first", "", `duration: 1m, pools: [{max: 9, vms: 1}],
		workloads: [{name: full, replicas: 1, cpu: 4}, {name: small, replicas: 4, cpu: 1}, {name: large, replicas: 4, cpu: 3}]`, "10s put 5"},
	{"memory and pod slots limit a node", "", `duration: 1m, pools: [{name: a, max: 9, vms: 1}, {name: b, max: 9, vms: 1, maxPods: 10}],
		workloads: [{name: m, replicas: 6, memory: 7Gi, pools: [a]}, {name: s, replicas: 35, pools: [b]}]`, "10s a put 3, 10s b put 4"},
	{"enforce-node-group-min-size", "flags: {enforce-node-group-min-size: true}", "duration: 1m, pools: [{min: 4, max: 9, vms: 1}]", "10s put 4"},
	{"backoff doubles up to its max", "release: 1.28.6, flags: {initial-node-group-backoff-duration: 4m, max-node-group-backoff-duration: 10m}", refused,
		"10s put 2, 10s backoff to 4m10s, 4m10s put 2, 4m10s backoff to 12m10s, 12m10s put 2, 12m10s backoff to 22m10s, 22m10s put 2, 22m10s backoff to 32m10s"},
	{"which may be 0", "release: 1.28.6, flags: {initial-node-group-backoff-duration: 1m, max-node-group-backoff-duration: 0s, scan-interval: 2m}",
		`duration: 10m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 2, cpu: 3}], faults: [{api: setCapacity, effect: reject}]`,
		"2m0s put 2, 2m0s backoff to 3m0s, 6m0s put 2, 6m0s backoff to 6m0s, 10m0s put 2, 10m0s backoff to 10m0s"},
	{"or is forgotten", "release: 1.28.6, flags: {initial-node-group-backoff-duration: 10m, node-group-backoff-reset-timeout: 9m}", refused,
		"10s put 2, 10s backoff to 9m10s, 9m10s put 2, 9m10s backoff to 18m10s, 18m10s put 2, 18m10s backoff to 27m10s, 27m10s put 2, 27m10s backoff to 37m10s"},

	{"idle nodes go together", "release: 1.28.6", fourIdle, "10m15s delete 1 ×4"},
	{"scale-down-enabled off", "release: 1.28.6, flags: {scale-down-enabled: false}", fourIdle, ""},
	{"parallelism and the delay after a delete", "release: 1.28.6, flags: {max-scale-down-parallelism: 2, scale-down-delay-after-delete: 1m}", fourIdle,
		"10m15s delete 1 ×2, 11m15s delete 1 ×2"},
	{"the delay after the taint", "release: 1.28.6, flags: {node-delete-delay-after-taint: 30s}", fourIdle, "10m40s delete 1 ×4"},
	{"a dynamic one", "release: 1.31.5, flags: {dynamic-node-delete-delay-after-taint-enabled: true}", fourIdle, "10m10s delete 1 ×4"},
	{"the batcher", "release: 1.28.6, flags: {node-deletion-batcher-interval: 20s}", fourIdle, "10m35s delete 4"},
	{"the lower end of cores-total holds, until a stale size adds placeholders", `release: 1.28.6, flags: {cores-total: "12:100"}`, fourIdle,
		"10m15s delete 1 ×2, 11m25s delete 1 ×2"},
	{"tainting fails", "release: 1.28.6, flags: {leader-elect: false, scale-down-delay-after-failure: 1m}",
		fourIdle + ", faults: [{api: kubernetes, effect: refuse, from: 10m5s, until: 10m15s}]", "11m15s delete 1 ×4"},
	{"a restart forgets unneeded nodes", "", restartsIdle, "5m0s exit"},
	{"unless soft taints remember them", "flags: {node-deletion-candidate-ttl: 1h}", restartsIdle, "5m0s exit, 10m15s delete 1 ×4"},
	{"and those are too old", "flags: {node-deletion-candidate-ttl: 1m}", restartsIdle, "5m0s exit"},
	{"drains go one at a time", "release: 1.28.6", thinned, "10m15s delete 1, 10m25s delete 1"},
	{"max-drain-parallelism", "release: 1.28.6, flags: {max-drain-parallelism: 3}", thinned, "10m15s delete 1 ×3"},
	{"a lower threshold", "release: 1.28.6, flags: {scale-down-utilization-threshold: 0.2}", thinned, ""},
	{"without parallel-drain a drain restarts the others' time", "release: 1.28.6, flags: {parallel-drain: false}", thinned, "10m15s delete 1"},
	{"and max-empty-bulk-delete counts", "release: 1.27.8, flags: {max-empty-bulk-delete: 3}", fourIdle, "10m15s delete 1 ×3, 10m25s delete 1"},
	{"a drain waits for its pods, up to the grace period", "release: 1.28.6, flags: {max-graceful-termination-sec: 42}",
		`duration: 12m, pools: [{min: 1, max: 9, vms: 2}], workloads: [{name: a, replicas: 2, cpu: 2}, {name: b, replicas: 1, cpu: 1, terminationTime: 1h}],
		events: [{at: 3s, do: scale, workload: a, replicas: 1}]`, "11m0s delete 1"},
	{"a cool-down is for the whole cluster", "release: 1.31.5", upAndIdle, "5m10s a put 2, 15m15s b delete 1"},
	{"scale-down-delay-type-local", "release: 1.31.5, flags: {scale-down-delay-type-local: true}", upAndIdle, "5m10s a put 2, 10m15s b delete 1"},
	{"a failed DeleteNodes starts that pool's cool-down", "release: 1.31.5, flags: {scale-down-delay-type-local: true, scale-down-unneeded-time: 1m}",
		`duration: 6m, pools: [{max: 9, vms: 1}], faults: [{api: deleteInstances, effect: reject, times: 1}]`, "1m15s delete 1, 5m25s delete 1"},
	{"a failed drain does not", "release: 1.31.5, flags: {scale-down-delay-type-local: true, scale-down-unneeded-time: 1m, leader-elect: false, max-pod-eviction-time: 10s}",
		`duration: 7m, pools: [{min: 1, max: 9, vms: 2}], workloads: [{replicas: 8, cpu: 900m}], events: [{at: 3s, do: scale, replicas: 2}],
		faults: [{api: kubernetes, effect: refuse, from: 1m14s, until: 1m16s}]`, "2m35s delete 1"},
	{"a cluster with no ready node forgets its unneeded ones", "release: 1.28.6, flags: {scale-up-from-zero: false}",
		`duration: 17m, pools: [{max: 9, vms: 1}], events: [{at: 5m3s, do: notReady, count: 1}, {at: 6m3s, do: ready, count: 1}]`, "16m15s delete 1"},
	{"terminating pods need a place too", "release: 1.28.6, flags: {scale-down-unneeded-time: 1m}",
		`duration: 7m, pools: [{min: 1, max: 9, vms: 2}], workloads: [{name: a, replicas: 1, cpu: 4}, {name: b, replicas: 1, cpu: 1, terminationTime: 3m}],
		events: [{at: 3s, do: scale, workload: b, replicas: 0}]`, "6m15s delete 1"},
	{"an unready node waits longer", "release: 1.28.6", oneUnready, "20m15s delete 1"},
	{"scale-down-unready-enabled off", "release: 1.28.6, flags: {scale-down-unready-enabled: false}", oneUnready, ""},
	{"min keeps failed VMs", "config: {enableFastDeleteOnFailedProvisioning: true}", failedAtMin, "15m10s decrease"},
	{"force-delete-failed-nodes", "config: {enableFastDeleteOnFailedProvisioning: true}, flags: {force-delete-failed-nodes: true}", failedAtMin,
		"10s delete 2"},
	{"force-delete-unregistered-nodes", "flags: {force-delete-unregistered-nodes: true}", failedAtMin, "15m10s delete 2"},
}
