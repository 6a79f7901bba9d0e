# A pool in Deallocate mode is scaled up although most of its nodes are missing.
#
#> reaches: []
#> dependsOn: [ParkingPoolIsHealthy]
#> story: []
autoscaler:
  release: aks-1.33
azure:
  client: instant
duration: 5m
pools:
  - {name: pool, min: 1, max: 20, vms: 1, deallocatedVMs: 8, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 1, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 7}
  - {at: 33s, do: scale, replicas: 8}
