version: 1
about: After a restart an old list lacks a VM, and the capacity is lower still, as it leaves out those that are going.
duration: 20m
autoscaler: {release: 1.36.1, patches: [guarded]}
azure:
  capacityDrops: onAccept
  preemption: byPut
pools:
  - {name: b, max: 12, vms: 11}
workloads:
  - {name: web, cpu: 3}
events:
  - {at: 11m, do: scale, replicas: 9}
  - {at: 15m30s, do: restart}
faults:
  - {api: deleteInstances, effect: reject, probability: 0.5}
  - {api: deleteInstances, effect: hang}
  - {api: listVMs, effect: stale, after: 5m}
