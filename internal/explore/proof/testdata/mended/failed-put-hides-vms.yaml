version: 1
about: After a failed PUT the list lacks its VMs, and the GET is wrong.
autoscaler: {release: 1.36.1, patches: [guarded]}
duration: 1m
seed: 200
azure:
  listDelay: 30s
pools:
  - {name: a, max: 5, vms: 1, spot: true}
  - {name: b, max: 2, vms: 0, failedVMs: 1}
workloads:
  - {name: web, replicas: 5, cpu: 3}
faults:
  - {api: setCapacity, effect: fail, after: 1s, count: 1}
  - {api: getScaleSet, effect: wrong, capacity: 0}
