version: 1
about: An old list shows a parked VM that is gone, which seems to leave room under the max.
autoscaler: {release: aks-1.35, patches: [guarded]}
duration: 30m
azure:
  rejectUnknownIDs: true
pools:
  - {name: a, max: 2, vms: 0, failedVMs: 1, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 1, cpu: 3}
events:
  - {at: 20m, do: setCapacity, capacity: 0}
faults:
  - {api: listVMs, effect: stale, after: 2m}
