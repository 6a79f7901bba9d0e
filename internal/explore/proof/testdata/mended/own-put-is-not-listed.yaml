version: 1
about: A delete lowers the capacity at once, while the list still lacks a VM of a PUT that failed.
autoscaler: {release: 1.36.1, patches: [guarded], config: {enableFastDeleteOnFailedProvisioning: true}}
duration: 5m
azure:
  capacityDrops: onAccept
  listDelay: 30s
  preemption: byPut
pools:
  - {name: a, max: 4, vms: 0, cpu: 8}
workloads:
  - {name: web, replicas: 1, cpu: 6}
events:
  - {at: 2m, do: scale, replicas: 4}
faults:
  - {api: setCapacity, effect: fail, from: 30s, after: 1s, count: 2}
  - {api: listScaleSets, effect: stale, after: 30s}
