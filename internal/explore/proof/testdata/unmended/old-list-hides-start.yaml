version: 1
about: Another writer replaces a parked VM with one that runs. An old list shows it as parked, which seems to leave room under the max.
autoscaler: {release: aks-1.35, patches: [guarded]}
duration: 1m
pools:
  - {name: a, max: 1, vms: 0, deallocatedVMs: 2, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 1, cpu: 3}
events:
  - {at: 0s, do: setCapacity, capacity: 1}
  - {at: 0s, do: setCapacity, capacity: 2}
faults:
  - {api: listVMs, effect: stale, after: 30s}
