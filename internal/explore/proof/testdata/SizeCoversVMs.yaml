version: 1
about: Without the rule, it breaks size-tracks-capacity.
duration: 30m
autoscaler:
  release: 1.36.1
  patches: [guarded]
azure:
  survivorsCount: false
pools:
  - {name: a, max: 1, vms: 0, failedVMs: 1}
faults:
  - {api: deleteInstances, effect: fail}
