version: 1
about: The main loop keeps an old list's failed VM for longer than the provider, and clears it away.
duration: 10m
autoscaler:
  release: aks-1.35
  patches: [guarded]
  managed: true
pools:
  - {name: a, max: 1, vms: 0, failedVMs: 1, scaleDownMode: Deallocate, cpu: 8}
workloads:
  - {name: web, cpu: 6}
events:
  - {at: 2m, do: scale, replicas: 1}
  - {at: 3m, do: setCapacity, capacity: 2}
faults:
  - {api: listVMs, effect: stale, from: 3m, after: 5m}
