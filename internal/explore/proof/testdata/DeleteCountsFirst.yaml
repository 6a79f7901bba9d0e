version: 1
about: Without the rule, it breaks capacity-within-bounds.
duration: 15m
autoscaler:
  release: 1.36.1
  patches: [guarded]
azure:
  callTime: 2s
pools:
  - {name: a, min: 1, max: 2, vms: 2}
