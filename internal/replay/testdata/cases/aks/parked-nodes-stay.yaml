# A parked node is empty and NotReady, and yet no candidate for scale-down. So it starts no cool-down.
#
#> reaches:
#>   - "vmss: VMs are deallocated"
#> dependsOn: [ParkedNodesStay]
#> story:
#>   - 25m15s deallocate [1]
autoscaler:
  release: aks-1.33
  flags: {scale-down-delay-after-delete: 10m}
azure:
  client: instant
duration: 30m
pools:
  - {name: pool, min: 1, max: 20, vms: 2, deallocatedVMs: 2, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 2, cpu: 3}
events:
  - {at: 15m3s, do: scale, replicas: 1}
