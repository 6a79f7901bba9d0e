# Up to 1.19, an iteration that removes an unregistered VM scales nothing up.
#
#> reaches:
#>   - "repair: a removal ends the iteration"
#> dependsOn: [RemovalEndsIteration]
#> story:
#>   - 15m10s a delete 1
duration: 16m
autoscaler:
  release: 1.19.1
  provider: clusterAPI
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1, failedVMs: 1}
  - {name: b, min: 1, max: 9, vms: 1}
workloads:
  - {name: x, replicas: 1, cpu: 3, pools: [a]}
  - {name: "y", replicas: 1, cpu: 3, pools: [b]}
events:
  - {at: 15m3s, do: scale, workload: "y", replicas: 2}
