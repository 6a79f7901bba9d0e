# Each iteration copies whichever good node its informer lists first, so a pod's zone comes up if any node is in it.
#
#> reaches:
#>   - "template: it is drawn from nodes in several zones"
#> dependsOn: [scan-interval]
#> story:
#>   - 25s put 4
duration: 2m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: pool, max: 4, vms: 3, zones: [1, 2, 3]}
workloads:
  - {name: app, replicas: 1, cpu: 3, zones: [3]}
events:
  - {at: 15s, do: scale, replicas: 2}
