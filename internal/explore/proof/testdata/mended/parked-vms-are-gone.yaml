version: 1
about: The cached list has parked VMs that someone has removed, and starts of them count as growth.
autoscaler: {release: aks-1.35, patches: [guarded]}
duration: 1m
azure:
  deleteTime: 1s
pools:
  - {name: a, min: 2, max: 11, vms: 2, failedVMs: 2, deallocatedVMs: 6, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 11, cpu: 3}
events:
  - {at: 1s, do: setCapacity, capacity: 0}
