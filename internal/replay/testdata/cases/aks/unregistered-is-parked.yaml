# From 1.35 a VM that never registers is parked, not deleted.
#
#> reaches:
#>   - "vmss: VMs are deallocated"
#> dependsOn: [ParksUnregistered]
#> story:
#>   - 10s put 2
#>   - 15m10s backoff to 20m10s
#>   - 15m10s deallocate [1]
autoscaler:
  release: aks-1.35
azure:
  client: instant
duration: 16m
pools:
  - {name: pool, min: 1, max: 20, vms: 1, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 2, cpu: 3}
faults:
  - {api: setCapacity, effect: neverRegister, times: 1}
