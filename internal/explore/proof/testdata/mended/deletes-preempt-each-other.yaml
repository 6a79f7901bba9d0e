version: 1
about: Each delete pre-empts the one before, so the size stays one too low for as long as they go on.
duration: 20m
autoscaler:
  release: aks-1.35
  patches: [guarded]
  managed: true
azure:
  callTime: 4s
  capacityDrops: onAccept
  survivorsCount: false
  preemption: byAnyWrite
pools:
  - {name: a, min: 13, max: 19, vms: 13, failedVMs: 1, spot: true, zones: [1, 2, 3]}
workloads:
  - {name: web, replicas: 9, cpu: 3, zones: [2]}
events:
  - {at: 1m, do: setCapacity, capacity: 47}
