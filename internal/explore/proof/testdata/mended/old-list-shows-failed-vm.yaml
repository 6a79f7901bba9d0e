version: 1
about: An old list shows a VM as failed that has since been started and got a pod, and the main loop clears it away.
autoscaler: {release: aks-1.35, patches: [guarded]}
duration: 10m
azure: {callTime: 4s}
pools:
  - {name: a, max: 3, vms: 0, deallocatedVMs: 2, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 2, cpu: 3}
faults:
  - {api: start, effect: fail, until: 50s}
  - {api: listVMs, effect: stale, after: 5m}
