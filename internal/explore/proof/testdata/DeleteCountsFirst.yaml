version: 1
about: Without the rule, it breaks capacity-within-bounds.
duration: 15m
autoscaler:
  release: 1.36.1
  patches: [guarded]
pools:
  - {name: a, min: 1, max: 2, vms: 2}
events:
  - {at: 10m10s, do: setCapacity, capacity: 1}
