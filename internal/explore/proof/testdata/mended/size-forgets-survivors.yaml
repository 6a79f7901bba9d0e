version: 1
about: As in restart-forgets-survivors, but only the size is wrong.
autoscaler: {release: 1.36.1, patches: [guarded], flags: {enforce-node-group-min-size: true}}
duration: 20m
azure:
  deleteTime: 1s
  callTime: 800ms
  listDelay: 1m
  survivorsCount: false
pools:
  - {name: a, min: 1, max: 2, vms: 2}
  - {name: b, max: 1, vms: 0}
workloads:
  - {name: web, cpu: 3, pools: [b]}
events:
  - {at: 0s, do: scale, replicas: 1}
  - {at: 10m20s, do: setCapacity, pool: a, capacity: 0}
  - {at: 11m, do: restart}
faults:
  - {api: deleteInstances, effect: fail, after: 10s}
