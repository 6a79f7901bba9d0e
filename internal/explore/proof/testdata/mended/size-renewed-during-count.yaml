version: 1
about: A stale list raises the size while a scale-up counts, and the PUT would then lower it to below the min.
duration: 10m
autoscaler: {release: 1.36.1, patches: [guarded], flags: {enforce-node-group-min-size: true}}
kubernetes:
  ghostTime: 5m
pools:
  - {name: a, max: 2, vms: 0}
  - {name: b, min: 5, max: 5, vms: 5}
workloads:
  - {name: web, replicas: 9, cpu: 3}
events:
  - {at: 40s, do: setCapacity, pool: b, capacity: 2}
  - {at: 7m, do: setCapacity, pool: b, capacity: 0}
faults:
  - {api: kubernetes, effect: reset, from: 1m, until: 4m}
  - {api: listVMs, effect: stale, after: 5m}
