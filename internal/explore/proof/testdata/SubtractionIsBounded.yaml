version: 1
about: Without the rule, it breaks size-not-below-min.
duration: 1m
autoscaler:
  release: 1.36.1
  config: {enableFastDeleteOnFailedProvisioning: true}
  patches: [guarded]
pools:
  - {name: a, min: 1, max: 4, vms: 2, failedVMs: 2}
faults:
  - {api: deleteInstances, effect: fail, after: 1s}
