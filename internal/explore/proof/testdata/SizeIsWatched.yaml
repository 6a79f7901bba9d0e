version: 1
about: Without the rule, it breaks size-tracks-capacity. Failing reads of one pool block the main loop.
duration: 20m
seed: 577
autoscaler: {release: 1.36.1, patches: [guarded], flags: {enforce-node-group-min-size: true}}
azure:
  deleteTime: 4m
  callTime: 4s
  preemption: byAnyWrite
pools:
  - {name: a, max: 4, vms: 4}
  - {name: b, min: 2, max: 3, vms: 3}
faults:
  - {api: listVMs, effect: reject, from: 12m, pool: a}
