# A scale-down parks VMs, and a scale-up starts them before it sends a PUT. Their nodes take pods again.
#
#> reaches:
#>   - "vmss: VMs are deallocated"
#>   - "vmss: a parked VM is started"
#>   - "loop: a parked node loses its taint"
#> dependsOn: [CanDeallocate, ParkedNodesAreNotUnready, ParkedNodesLoseTaint]
#> story:
#>   - 10m15s deallocate [2]
#>   - 10m15s deallocate [3]
#>   - 10m15s deallocate [4]
#>   - 15m10s start [2]
#>   - 15m10s start [3]
#>   - 15m10s start [4]
#>   - 15m10s put 6
autoscaler:
  release: aks-1.33
azure:
  client: instant
duration: 30m
pools:
  - {name: pool, min: 1, max: 20, vms: 5, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 2, cpu: 3}
events:
  - {at: 15m3s, do: scale, replicas: 6}
