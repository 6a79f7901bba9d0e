version: 1
name: every-field
about: Each field, with a value that is not its default.
source: https://example.com/report
duration: 1d
seed: 18446744073709551615
autoscaler:
  release: 1.31.5
  provider: clusterAPI
  flags: {scan-interval: 20s}
  config: {vmssCacheTTL: 30}
  patches: [decrement-on-success]
  loopTime: 2s
  livenessProbe: false
  managed: true
azure:
  createTime: 1m..3m
  deleteTime: 30s
  callTime: 100ms..2s
  client: instant
  capacityDrops: onAccept
  quotaCores: 400
  subnetAddresses: 250
  throttling:
    enabled: true
    reads: {size: 1, refill: 1, every: 5s}
    writes: {size: 2}
    lists: {size: 3}
    gets: {size: 4}
    puts: {size: 5}
    deletes: {size: 6}
    polls: {size: 7}
    getsPerSet: {size: 8}
    putsPerSet: {size: 9}
  listDelay: 20s
  forceDeleteTime: 10s
  survivorsCount: false
  rejectUnknownIDs: true
  unhealthyFirst: true
  deletesMoveETag: false
  preemption: byPut
  finishPreempted: true
  putRetryAfter: 0s
  pollRetryAfter: 15s
  pageSize: 50
kubernetes: {registerTime: 45s, ghostTime: 2m}
pools:
  - name: a&b.节点池
    min: 1
    max: 20
    vms: 4
    failedVMs: 2
    cpu: 7820m
    memory: 32Gi
    maxPods: 30
    spot: true
    evictionPolicy: Deallocate
    zones: [1, 3]
    scaleInPolicy: OldestVM
    expanderPriority: -10
workloads:
  - {name: web, replicas: 3, cpu: 0.9, memory: 500M, pools: [a&b.节点池], terminationTime: 30s}
events:
  - {name: peak, at: 1m, do: scale, workload: web, replicas: 9}
  - {at: 2m, do: setCapacity, pool: a&b.节点池, capacity: 8}
  - {at: 3m, do: notReady, ids: [0, 2]}
  - {at: 4m, do: ready, count: 2}
  - {at: 5m, do: evict, count: 1}
  - {at: 6m, do: restart}
faults:
  - {name: busy, api: poll, effect: reject, from: 1m, until: 2m, pool: a&b.节点池, probability: 0.25, times: 3, status: 429, code: Busy, message: Come back later., retryAfter: 20s}
  - {api: setCapacity, effect: fail, after: 5s..9s, count: 2, leaves: nothing}
  - {api: deleteInstances, effect: hang, ids: [4]}
  - {api: listScaleSets, effect: wrong, capacity: 1}
  - {api: kubernetes, effect: drop, client: autoscaler, trigger: scaleOperation, after: 12s, lasts: 5s}
invariants:
  pods-get-nodes: {within: 20m}
  autoscaler-stays-up: {off: true}
  size-tracks-capacity: {off: true, within: 1m}
expect:
  violates: [no-undrained-loss]
  scores: {vmsLost.autoscaler: 3, vmHours: 1.25}
variants:
  - {name: calm, about: No peak., set: {events.peak: null, pools.a&b.节点池.min: 2}, expect: {violates: []}}
