version: 1
about: The SDK tries each refused start again, for minutes in which the size goes stale.
autoscaler: {release: aks-1.35, patches: [guarded]}
duration: 10m
seed: 106
pools:
  - {name: a, max: 12, vms: 0, deallocatedVMs: 6, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 1, cpu: 3}
events:
  - {at: 1s, do: setCapacity, capacity: 0}
faults:
  - {api: start, effect: reject}
