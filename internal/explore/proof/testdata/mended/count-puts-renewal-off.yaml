version: 1
about: If each count that restores a survivor also renewed the size, that would never be read again.
duration: 10m
autoscaler:
  release: aks-1.35
  config: {enableFastDeleteOnFailedProvisioning: true}
  patches: [guarded]
  managed: true
azure:
  preemption: byAnyWrite
pools:
  - {name: a, min: 1, max: 3, vms: 0, failedVMs: 3}
workloads:
  - {name: web, cpu: 3}
events:
  - {at: 20s, do: setCapacity, capacity: 5}
  - {at: 2m, do: scale, replicas: 2}
