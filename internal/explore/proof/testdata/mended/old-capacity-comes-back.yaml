version: 1
about: A size that was raised to the VMs falls back to a capacity that was sent long ago.
autoscaler: {release: 1.36.1, patches: [guarded]}
duration: 30m
seed: 836
azure:
  deleteTime: 5s
  callTime: 4s
  client: instant
pools:
  - {name: a, min: 3, max: 3, vms: 3}
  - {name: b, min: 3, max: 6, vms: 3, failedVMs: 3}
workloads:
  - {name: web, replicas: 2, cpu: 3}
  - {name: batch, cpu: 3}
events:
  - {at: 12m, do: setCapacity, pool: b, capacity: 1}
  - {at: 16m, do: scale, workload: batch, replicas: 2}
  - {at: 16m15s, do: setCapacity, pool: b, capacity: 3}
  - {at: 20m, do: setCapacity, pool: b, capacity: 0}
faults:
  - {api: deleteInstances, effect: fail}
  - {api: listVMs, effect: hang, from: 16m20s, probability: 0.2}
