version: 1
about: Without the rule, it breaks scale-up-never-shrinks.
duration: 2m
autoscaler:
  release: 1.36.1
  patches: [guarded]
azure:
  callTime: 1s
pools:
  - {name: a, max: 1, vms: 0}
workloads:
  - {name: web, cpu: 3}
events:
  - {at: 55s, do: scale, replicas: 1}
  - {at: 68s, do: setCapacity, capacity: 2}
