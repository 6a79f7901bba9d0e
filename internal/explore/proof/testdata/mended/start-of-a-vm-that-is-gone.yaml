version: 1
about: An old list has a start name a VM that is going. That adds nothing to a pool that is above its max.
duration: 15m
autoscaler:
  release: aks-1.33
  patches: [guarded]
  managed: true
pools:
  - {name: a, max: 13, vms: 2, scaleDownMode: Deallocate}
events:
  - {at: 12m, do: setCapacity, capacity: 0}
  - {at: 12m20s, do: setBounds, min: 13}
  - {at: 12m, do: setCapacity, capacity: 14}
faults:
  - {api: listVMs, effect: stale, after: 1m}
