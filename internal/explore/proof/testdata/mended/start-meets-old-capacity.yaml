version: 1
about: An old capacity and a list that lags both lack a new VM, so a start would pass the max.
duration: 1m
autoscaler:
  release: aks-1.33
  patches: [guarded]
  managed: true
azure:
  listDelay: 10s
pools:
  - {name: a, max: 1, vms: 0, deallocatedVMs: 1, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 1, cpu: 3}
events:
  - {at: 1s, do: setCapacity, capacity: 2}
faults:
  - {api: getScaleSet, effect: stale, after: 10s}
