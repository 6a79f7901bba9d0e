version: 1
about: Without the rule, it breaks scale-up-never-shrinks.
duration: 1m
autoscaler:
  release: 1.36.1
  patches: [guarded]
pools:
  - {name: a, max: 2, vms: 2}
workloads:
  - {name: web, replicas: 3, cpu: 3}
faults:
  - {api: listScaleSets, effect: wrong, capacity: 0}
