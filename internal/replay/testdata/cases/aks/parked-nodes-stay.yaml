# A parked node is empty and NotReady, and yet no candidate for scale-down.
#
#> reaches: []
#> dependsOn: [ParkedNodesStay]
#> story: []
autoscaler:
  release: aks-1.33
azure:
  client: instant
duration: 30m
pools:
  - {name: pool, min: 1, max: 20, vms: 2, deallocatedVMs: 2, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 2, cpu: 3}
events:
  - {at: 25m3s, do: scale, replicas: 3}
