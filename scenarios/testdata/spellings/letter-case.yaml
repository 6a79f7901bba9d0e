name: café
duration: 24H
autoscaler:
  release: 1.30.7
  flags: {Scan-Interval: 20s, expander: "priority,least-waste", balance-similar-node-groups: true}
azure: {createTime: 60s..90m, client: Instant}
pools:
  - {name: a, min: 1, max: 1000, vms: 1, Spot: YES, zones: [1, 2, 3], memory: 8gi}
  - {name: b, min: 1, max: 1000, vms: 10, Spot: YES, zones: [1, 2, 3], memory: 8gi}
workloads:
  - {name: web, replicas: 2, cpu: 500m, pools: [a]}
events:
  - {at: 90m, do: setcapacity, pool: B, capacity: 0}
faults:
  - {api: LISTVMS, effect: reject, probability: 0.25}
invariants:
  pods-get-nodes: {within: 20m}
  size-tracks-capacity: OFF
expect: {violates: [No-Undrained-Loss], scores: {vmsLost.azure: 3, vmHours: 1.5}}
