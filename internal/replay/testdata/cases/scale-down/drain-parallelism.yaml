# max-drain-parallelism lets several be drained at once.
#
#> reaches:
#>   - "scale-down: a node is drained"
#> dependsOn: [max-drain-parallelism]
#> story:
#>   - 10m15s delete 1 ×3
duration: 13m
autoscaler:
  release: 1.28.6
  flags: {max-drain-parallelism: 3}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 4}
workloads:
  - {name: app, replicas: 16, cpu: 900m}
events:
  - {at: 3s, do: scale, replicas: 4}
