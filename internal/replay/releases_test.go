package replay_test

const (
	agentPool  = "provider: agentPool, release: 1.3.5"
	clusterAPI = "provider: clusterAPI, release: 1.19.1"
	fastDelete = "config: {enableFastDeleteOnFailedProvisioning: true}"

	neverJoin = `duration: 18m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 3, cpu: 3}], faults: [{api: setCapacity, effect: neverRegister, times: 1}]`
	// A failed VM, and a pod that comes in time for the first iteration.
	failedAndPod = `duration: 1m, pools: [{max: 9, vms: 1, failedVMs: 1}], workloads: [{replicas: 1, cpu: 3}], events: [{at: 3s, do: scale, replicas: 3}]`
	// One of two nodes is drained, and its pods take a minute to go.
	slowDrain = `duration: 12m30s, pools: [{min: 1, max: 9, vms: 2}], workloads: [{replicas: 8, cpu: 900m, terminationTime: 1m}],
		events: [{at: 3s, do: scale, replicas: 4}]`
	lateCut = `duration: 3m, pools: [{max: 9, vms: 1}], faults: [{api: kubernetes, effect: drop, from: 1m, until: 1m30s}]`
)

// releaseCases has a case for each way in which the main loop, or a provider of
// single machines, differs between releases. Each is named for its behaviour.
var releaseCases = []loopCase{
	{"SecondEagerLoop", "release: 1.33.0, loopTime: 1s, flags: {frequent-loops-enabled: true, scale-down-delay-after-add: 0s}", upAndIdle,
		"5m14s a put 2, 10m18s b delete 1"},
	{"StartAwaitsSync", "flags: {leader-elect: false}", `duration: 20m, pools: [{max: 9, vms: 2}], workloads: [{replicas: 2, cpu: 3}],
		faults: [{api: kubernetes, effect: refuse}]`, ""},
	{"SuccessKeepsBackoff", "release: 1.30.0", `duration: 12m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 2, cpu: 3}],
		events: [{at: 10m3s, do: scale, replicas: 3}], faults: [{api: setCapacity, effect: reject, times: 1}, {api: setCapacity, effect: reject, from: 10m}]`,
		"10s put 2, 10s backoff to 5m10s, 5m10s put 2, 10m10s put 3, 10m10s backoff to 20m10s"},
	{"UntaintsOwnNodesOnly", "release: 1.31.5, config: {vmssVmsCacheTTL: 30}, flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 0s}",
		`duration: 12m, pools: [{min: 1, max: 9, vms: 2}], workloads: [{replicas: 1, cpu: 3}], events: [{at: 2m, do: restart, samePod: true}],
		faults: [{api: deleteInstances, effect: fail, after: 5s, times: 1}, {api: listScaleSets, effect: missing, from: 2m, until: 2m1s}]`,
		"1m15s delete 1, 2m0s exit, 7m15s delete 1"},
	{"CleanupCarriesOn", "release: 1.31.5, " + fastDelete, failedAndPod, "10s delete 1, 10s put 3"},
	{"FailedCleanupKeepsList", fastDelete + ", flags: {max-node-provision-time: 2m, force-delete-unregistered-nodes: true}",
		`duration: 5m, pools: [{min: 3, max: 9, vms: 1, failedVMs: 1}], workloads: [{replicas: 1, cpu: 3}],
		events: [{at: 3s, do: setCapacity, capacity: 3}], kubernetes: {registerTime: 1h}`, "3m0s decrease, 4m0s delete 1"},
	{"ScaleUpCarriesOn", "release: 1.34.0, flags: {enforce-node-group-min-size: true}",
		`duration: 1m, pools: [{name: a, max: 9, vms: 1}, {name: b, min: 1, max: 9, vms: 0}], workloads: [{replicas: 2, cpu: 3, pools: [a]}]`,
		"10s a put 2, 10s b put 1"},
	{"NodeLimitCountsAll", "release: 1.35.0, flags: {max-nodes-total: 4}", `duration: 1m, pools: [{max: 9, vms: 3}], workloads: [{replicas: 2, cpu: 3}],
		events: [{at: 3s, do: notReady, count: 1}, {at: 3s, do: scale, replicas: 6}]`, "13s put 4"},
	{"TotalsFromNodes", `flags: {cores-total: "0:12"}`, failedAndPod, "13s put 4"},
	{"UpcomingNeedsRequest", "", failedAndPod, "13s put 4"},
	{"RequestEndsWithoutUpcoming", "", neverJoin, "10s put 3, 15m10s delete 2, 15m10s put 5"},
	{"TimeoutDecreasesTarget", "flags: {frequent-loops-enabled: false}", neverJoin,
		"10s put 3, 15m10s backoff to 20m10s, 15m10s decrease, 15m20s delete 2"},
	{"ThresholdIsUnneeded", "release: 1.34.3", `duration: 11m, pools: [{max: 9, vms: 2}], workloads: [{replicas: 4, cpu: 2}], events: [{at: 3s, do: scale, replicas: 2}]`,
		"10m15s delete 1"},
	{"RemovesUnregisteredSingly", "release: 1.27.8", neverJoin, "10s put 3, 15m10s backoff to 20m10s, 15m20s delete 1 ×2"},
	{"AnyInstanceIsUnregistered", "release: 1.27.8", `duration: 18m, pools: [{max: 9, vms: 1, failedVMs: 1}], workloads: [{replicas: 1, cpu: 3}],
		events: [{at: 16m3s, do: scale, replicas: 2}], faults: [{api: deleteInstances, effect: hang}]`, "15m10s delete 1, 16m10s put 3"},
	{"StatelessIsExempt", "provider: clusterAPI, release: 1.28.5", neverJoin, "10s put 3, 15m10s backoff to 20m10s, 15m20s decrease"},
	{"MismatchByRange", "release: 1.27.8", `duration: 17m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 2, cpu: 3}],
		faults: [{api: setCapacity, effect: fail, leaves: capacity, times: 1}], azure: {client: instant, createTime: 10s}`,
		"10s put 2, 15m10s backoff to 20m10s"},
	{"NotStartedNodesVisible", "release: 1.26.8, flags: {scale-down-unready-time: 1m, scale-down-delay-after-add: 0s}",
		`duration: 6m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 2, cpu: 3}], events: [{at: 2m13s, do: notReady, count: 1}]`,
		"10s put 2, 3m25s delete 1, 3m30s put 2"},
	{"EstimateIgnoresLimits", "release: 1.27.8, flags: {expander: 'most-pods,priority'}", twoSizes, "10s small put 4, 20s large put 1"},
	{"EstimateFillsUp", "release: 1.30.0, flags: {expander: 'most-pods,priority'}", `duration: 15s,
		pools: [{name: a, max: 1}, {name: b, max: 1, cpu: 3200m, expanderPriority: 1}],
		workloads: [{name: large, replicas: 3, cpu: 3}, {name: small, replicas: 1, cpu: 500m}]`, "10s a put 1"},
	{"DrainsNeedRoom", "release: 1.30.4", slowDrain, "11m20s put 3, 12m15s delete 1"},
	{"TerminatingPodsNeedRoom", "release: 1.30.5", slowDrain, "12m15s delete 1"},
	{"AwaitedNodesHoldScaleDown", clusterAPI + ", flags: {scale-down-delay-after-add: 0s}", `duration: 13m,
		pools: [{name: a, min: 1, max: 9, vms: 1}, {name: b, min: 1, max: 9, vms: 2}], workloads: [{replicas: 1, cpu: 3, pools: [a]}],
		events: [{at: 9m33s, do: scale, replicas: 2}]`, "9m40s a put 2, 11m40s b delete 1"},
	{"EarlyClientGo", agentPool, lateCut, ""},
	{"ReleasesLease", "release: 1.28.6", lateCut, "1m30s exit"},
	{"ReleaseTimesOut", "release: 1.31.0", lateCut, "1m20s exit"},
	{"ReleaseReadsFirst", "release: 1.34.0", `duration: 82s, pools: [{max: 9, vms: 1}], faults: [{api: kubernetes, effect: reset, from: 1m}]`, "1m20s exit"},
	{"StartsInCooldown", clusterAPI + ", flags: {scale-down-unneeded-time: 1m}", fourIdle, "10m0s delete 1 ×4"},
	{"UntaintsReadyNodesOnly", clusterAPI + ", flags: {scale-down-unneeded-time: 1m, scale-down-unready-time: 1m, scale-down-delay-after-add: 0s, scale-down-delay-after-failure: 0s}",
		`duration: 12m, pools: [{min: 1, max: 9, vms: 2}], workloads: [{name: a, replicas: 2, cpu: 2}, {name: b, replicas: 1, cpu: 1, terminationTime: 210s}],
		events: [{at: 3s, do: scale, workload: a, replicas: 1}, {at: 4m, do: notReady, ids: [1]}, {at: 4m1s, do: restart, samePod: true}]`, "4m1s exit, 7m11s delete 1"},
	{"RemovalEndsIteration", clusterAPI, `duration: 16m, pools: [{name: a, max: 9, vms: 1, failedVMs: 1}, {name: b, min: 1, max: 9, vms: 1}],
		workloads: [{name: x, replicas: 1, cpu: 3, pools: [a]}, {name: y, replicas: 1, cpu: 3, pools: [b]}], events: [{at: 15m3s, do: scale, workload: y, replicas: 2}]`,
		"15m10s a delete 1"},
	{"FailedRemovalEndsIteration", agentPool + ", flags: {max-node-provision-time: 1m, scan-interval: 5m}",
		`duration: 27m, pools: [{max: 9, vms: 1, failedVMs: 1}], workloads: [{replicas: 1, cpu: 3}], faults: [{api: deleteInstances, effect: reject}]`,
		"10m0s delete 1, 15m0s delete 1, 20m0s delete 1, 20m21s exit"},
	{"NoInstanceCache", agentPool, `duration: 17m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 1, cpu: 3}],
		events: [{at: 33s, do: setCapacity, capacity: 2}], kubernetes: {registerTime: 1h}`, "15m40s delete 1, 16m40s put 1"},
	{"UnregisteredAreUnready", agentPool, `duration: 17m, pools: [{name: a, min: 5, max: 9, vms: 1, failedVMs: 4}, {name: b, max: 9, vms: 1}],
		workloads: [{replicas: 1, cpu: 3, pools: [b]}], events: [{at: 16m3s, do: scale, replicas: 2}]`, ""},
	{"BackoffFromReturn", agentPool, `duration: 3m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 2, cpu: 3}], faults: [{api: setCapacity, effect: fail}]`,
		"10s put 2, 1m40s backoff to 6m40s"},
	{"ForgetsTemplates", agentPool, `duration: 2m, pools: [{name: a, max: 9, vms: 1}, {name: b, max: 9, vms: 1}],
		workloads: [{replicas: 1, cpu: 3, pools: [a]}], events: [{at: 33s, do: notReady, pool: a, count: 1}]`, ""},
	{"AwaitsEmptyDeletes", agentPool, `duration: 14m, pools: [{name: a, min: 1, max: 9, vms: 1}, {name: b, min: 1, max: 9, vms: 2}],
		workloads: [{replicas: 1, cpu: 3, pools: [a]}], events: [{at: 10m13s, do: scale, replicas: 2}]`,
		"10m10s b delete 1, 11m10s b put 1, 12m50s a put 2"},
	{"but not for a drain", agentPool, `duration: 11m, pools: [{name: a, min: 1, max: 9, vms: 1}, {name: b, min: 1, max: 9, vms: 2}],
		workloads: [{name: x, replicas: 1, cpu: 3, pools: [a]}, {name: y, replicas: 8, cpu: 900m, pools: [b]}],
		events: [{at: 3s, do: scale, workload: y, replicas: 2}, {at: 10m13s, do: scale, workload: x, replicas: 2}]`, "10m10s b delete 1, 10m20s a put 2"},
	{"deletes of empty nodes that keep failing fail the health check", agentPool + ", flags: {scale-down-unneeded-time: 0s, scale-down-delay-after-add: 0s, " +
		"scale-down-delay-after-failure: 0s, scan-interval: 1m, max-failing-time: 90s}",
		`duration: 3m30s, pools: [{min: 1, max: 9, vms: 2}], workloads: [{replicas: 1, cpu: 3}], faults: [{api: deleteInstances, effect: reject}]`,
		"2m0s delete 1, 2m51s exit"},
	{"IDsIgnoreCase", "provider: agentPool, release: 1.3.8", `duration: 17m, pools: [{max: 9, vms: 1}], workloads: [{replicas: 1, cpu: 3}],
		kubernetes: {providerIDs: {machine: "azure:///A", node: "azure:///a"}}`, ""},
	{"AgentPoolLocksAndCaches", "provider: agentPool, release: 1.3.9", `duration: 15m, pools: [{min: 1, max: 9, vms: 3}], workloads: [{replicas: 1, cpu: 3}]`,
		"10m10s delete 1, 11m10s put 2, 12m40s delete 1, 13m40s put 1"},
	{"ReadsCapacityAnnotations", "provider: clusterAPI", `duration: 1m, pools: [{max: 9, capacityAnnotations: true}], workloads: [{replicas: 1, cpu: 3}]`,
		"10s put 1"},
}
