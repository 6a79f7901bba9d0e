version: 1
about: The capacity leaves out a VM whose delete failed, and the list a new one, so the two agree.
duration: 20m
autoscaler: {release: 1.36.1, patches: [guarded]}
azure: {callTime: 4s, listDelay: 30s, survivorsCount: false}
pools:
  - {name: a, max: 1, vms: 0, spot: true}
  - {name: b, max: 2, vms: 2}
events:
  - {at: 11m5s, do: setCapacity, pool: b, capacity: 3}
faults:
  - {api: deleteInstances, effect: fail, from: 11m, after: 1s}
