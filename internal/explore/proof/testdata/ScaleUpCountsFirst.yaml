version: 1
about: Without the rule, it breaks scale-up-never-shrinks.
duration: 1m
autoscaler: {release: 1.36.1, patches: [guarded], config: {enableFastDeleteOnFailedProvisioning: true}}
azure:
  deletesMoveETag: false
  preemption: byAnyWrite
pools:
  - {name: a, max: 2, vms: 0, failedVMs: 2}
workloads:
  - {name: batch, replicas: 1, cpu: 3}
