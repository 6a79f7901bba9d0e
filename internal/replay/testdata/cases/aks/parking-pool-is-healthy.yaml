# A pool in Deallocate mode is scaled up although most of its nodes are missing.
#
#> reaches:
#>   - "vmss: a parked VM is started"
#> dependsOn: [ParkingPoolIsHealthy]
#> story:
#>   - 10s start [1]
#>   - 10s start [2]
#>   - 10s start [3]
#>   - 10s start [4]
#>   - 10s start [5]
#>   - 10s start [6]
#>   - 40s start [7]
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
