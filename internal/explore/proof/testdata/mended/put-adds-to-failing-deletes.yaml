version: 1
about: A PUT adds VMs beside those that are going, their deletes fail, and the list lacks the new ones.
duration: 2m
autoscaler:
  release: aks-1.33
  patches: [guarded]
  managed: true
azure:
  callTime: 4s
  listDelay: 1m
  survivorsCount: false
pools:
  - {name: b, max: 3, vms: 0, failedVMs: 2}
workloads:
  - {name: batch, replicas: 1, cpu: 3}
faults:
  - {api: deleteInstances, effect: fail}
  - {api: setCapacity, effect: fail, after: 1s, count: 1, leaves: capacity}
