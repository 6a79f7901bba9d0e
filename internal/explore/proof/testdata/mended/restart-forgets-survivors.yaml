version: 1
about: The capacity leaves out VMs whose delete failed, the list lacks a new one, and a restart forgot the deletes.
autoscaler: {release: 1.36.1, patches: [guarded], flags: {enforce-node-group-min-size: true}}
duration: 15m
azure:
  callTime: 1s
  listDelay: 30s
  survivorsCount: false
pools:
  - {name: a, min: 2, max: 4, vms: 4}
events:
  - {at: 10m30s, do: setCapacity, capacity: 0}
  - {at: 11m10s, do: restart}
  - {at: 11m20s, do: setCapacity, capacity: 1}
faults:
  - {api: deleteInstances, effect: fail}
