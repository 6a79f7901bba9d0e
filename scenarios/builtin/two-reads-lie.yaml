# No provider can prevent this. All that it can read says that the pool is empty, and the ETag is
# the true one, so Azure accepts the PUT.
version: 1
name: two-reads-lie
about: The capacity is wrong and the list of VMs is stale in the same way, so a scale-up shrinks the pool.
duration: 8m

autoscaler:
  release: 1.36.1
  patches: [guarded]

pools:
  - {name: workers, max: 5, vms: 0}

workloads:
  - {name: web, cpu: 3}

events:
  - {name: growth, at: 3m5s, do: setCapacity, capacity: 2}
  - {name: demand, at: 3m6s, do: scale, replicas: 1}

faults:
  - {name: wrong, api: getScaleSet, effect: wrong, capacity: 0, until: 4m}
  - {name: wrong-list, api: listScaleSets, effect: wrong, capacity: 0, until: 4m}
  - {name: stale, api: listVMs, effect: stale, after: 1m, until: 4m}

expect:
  violates: [scale-up-never-shrinks]

variants:
  - {name: true-capacity, set: {faults.wrong: null}}
  - {name: true-list, set: {faults.stale: null}}
  - {name: true-list-of-sets, set: {faults.wrong-list: null}}
