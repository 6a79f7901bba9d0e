```yaml
name: café
duration: 24h
autoscaler:
  release: 1.30.7
  flags: {scan-interval: 20s, expander: "priority,least-waste", balance-similar-node-groups: true}
azure: {createTime: 60s..90m, client: instant}
pools:
  - {name: a, min: 1, max: 1000, vms: 1, spot: true, zones: [1, 2, 3], memory: 8Gi}
  - {name: b, min: 1, max: 1000, vms: 10, spot: true, zones: [1, 2, 3], memory: 8Gi}
workloads:
  - {name: web, replicas: 2, cpu: 500m, pools: [a]}
events:
  - {at: 90m, do: setCapacity, pool: b, capacity: 0}
faults:
  - {api: listVMs, effect: reject, probability: 0.25}
invariants:
  pods-get-nodes: {within: 20m}
  size-tracks-capacity: off
expect: {violates: [no-undrained-loss], scores: {vmsLost.azure: 3, vmHours: 1.5}}
```
