# A refused start is passed over, and what is left goes in a PUT that lacks the parked VMs.
#
#> reaches:
#>   - "vmss: a start is refused, and the next VM is tried"
#>   - "vmss: starts do not meet a scale-up, and a PUT follows"
#> dependsOn: [CanDeallocate]
#> story:
#>   - 10s start [2]
#>   - 10s start [3]
#>   - 10s start [4]
#>   - 10s put 4
autoscaler:
  release: aks-1.33
azure:
  client: instant
duration: 15s
pools:
  - {name: pool, min: 1, max: 20, vms: 2, deallocatedVMs: 3, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 4, cpu: 3}
faults:
  - {api: start, effect: reject, times: 2}
