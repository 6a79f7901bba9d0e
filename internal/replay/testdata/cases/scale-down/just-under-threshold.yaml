# A node that is half a millicore under the threshold is drained.
#
#> reaches:
#>   - "scale-down: a node is drained"
#> story:
#>   - 10m15s delete 1
duration: 11m
autoscaler:
  release: 1.28.6
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 2, cpu: 3333m}
workloads:
  - {name: app, replicas: 4, cpu: 1666m}
events:
  - {at: 3s, do: scale, replicas: 2}
