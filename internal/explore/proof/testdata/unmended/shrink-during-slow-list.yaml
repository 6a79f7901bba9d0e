version: 1
about: Like delete-races-shrink. A VM is evicted while the slow reply to the last read is on its way.
duration: 15m
seed: 122
autoscaler: {release: aks-1.35, patches: [guarded], flags: {enforce-node-group-min-size: true}}
pools:
  - {name: a, min: 7, max: 13, vms: 13, spot: true}
workloads:
  - {name: web, replicas: 11, cpu: 3}
  - {name: batch, replicas: 2, cpu: 3}
events:
  - {at: 50s, do: scale, workload: web, replicas: 0}
  - {at: 12m, do: evict, count: 1}
faults:
  - {api: listVMs, effect: slow, from: 10m40s, probability: 0.5, after: 4s..20s}
  - {api: deleteInstances, effect: lostReply}
