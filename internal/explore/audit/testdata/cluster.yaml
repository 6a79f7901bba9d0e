version: 1
name: shop
duration: 1h
autoscaler:
  release: 1.33.5
pools:
  - {name: apps, min: 3, max: 30, vms: 16, vmSize: Standard_D8s_v5}
workloads:
  - {name: web, replicas: 48, cpu: 2}
