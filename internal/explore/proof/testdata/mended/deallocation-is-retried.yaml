version: 1
about: Someone shrinks the set while the SDK waits to try a deallocation again.
autoscaler: {release: aks-1.35, patches: [guarded]}
duration: 15m
pools:
  - {name: a, min: 1, max: 6, vms: 5, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 6, cpu: 3}
events:
  - {at: 20s, do: scale, replicas: 0}
  - {at: 11m, do: setCapacity, capacity: 5}
faults:
  - {api: deallocate, effect: reject, probability: 0.5}
