version: 1
about: The capacity leaves out VMs whose delete failed, and an old list lacks as many new ones.
duration: 20m
autoscaler:
  release: 1.36.1
  patches: [guarded]
azure:
  createTime: 1s
  callTime: 4s
  survivorsCount: false
pools:
  - {name: a, min: 3, max: 10, vms: 5, failedVMs: 5}
workloads:
  - {name: web, cpu: 3}
events:
  - {at: 16m20s, do: setCapacity, capacity: 11}
  - {at: 17m, do: scale, replicas: 3}
faults:
  - {api: deleteInstances, effect: fail, from: 10m50s, after: 5s}
  - {api: listVMs, effect: stale, after: 1m}
