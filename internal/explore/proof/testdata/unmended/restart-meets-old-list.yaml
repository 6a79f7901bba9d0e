version: 1
about: The capacity leaves out two VMs that are going, an old list lacks two new ones, and a new process finds that they agree.
autoscaler: {release: 1.36.1, patches: [guarded]}
duration: 15m
azure: {capacityDrops: onAccept, preemption: byPut}
pools: [{name: a, max: 9, vms: 4}]
workloads: [{name: web, replicas: 2, cpu: 3}]
events:
  - {at: 9m, do: setCapacity, capacity: 6}
  - {at: 11m, do: restart}
  - {at: 11m, do: scale, replicas: 7}
faults:
  - {api: deleteInstances, effect: hang}
  - {api: listVMs, effect: stale, from: 11m, after: 5m}
