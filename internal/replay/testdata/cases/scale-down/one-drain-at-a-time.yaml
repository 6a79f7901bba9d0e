# By default nodes with pods are drained one at a time.
#
#> reaches:
#>   - "scale-down: a node is drained"
#>   - "scale-down: a budget of parallelism holds nodes back"
#> dependsOn: [max-drain-parallelism]
#> story:
#>   - 10m15s delete 1
#>   - 10m25s delete 1
duration: 13m
autoscaler:
  release: 1.28.6
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 4}
workloads:
  - {name: app, replicas: 16, cpu: 900m}
events:
  - {at: 3s, do: scale, replicas: 4}
