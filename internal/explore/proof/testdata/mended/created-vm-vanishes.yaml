version: 1
about: The VM that keeps the min is still being created, and its scale-up fails before a delete lands.
duration: 50m
autoscaler:
  release: 1.36.1
  patches: [guarded]
azure:
  callTime: 4s
pools:
  - {name: a, min: 1, max: 2, vms: 1}
workloads:
  - {name: batch, replicas: 1, cpu: 3}
events:
  - {at: 0s, do: setCapacity, capacity: 0}
faults:
  - {api: setCapacity, effect: neverRegister, until: 20m}
  - {api: setCapacity, effect: fail, after: 15s, leaves: capacity}
