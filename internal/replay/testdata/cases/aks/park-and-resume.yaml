# A scale-down parks VMs, and a scale-up starts them before it sends a PUT. Their nodes take pods again.
#
#> reaches: []
#> dependsOn: [CanDeallocate, ParkedNodesAreNotUnready, ParkedNodesLoseTaint]
#> story: []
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
