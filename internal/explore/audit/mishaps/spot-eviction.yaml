version: 1
name: spot-eviction
about: Azure takes back a quarter of a Spot pool's VMs, with their pods.
duration: 20m
autoscaler:
  release: 1.36.1
pools:
  - {name: workers, min: 1, max: 40, vms: 20, spot: true}
workloads:
  - {name: web, replicas: 20, cpu: 3}
events:
  - {at: 5m, do: evict, count: 5}
