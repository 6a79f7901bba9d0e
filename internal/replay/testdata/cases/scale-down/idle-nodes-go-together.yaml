# Empty nodes go together once they have been unneeded for ten minutes, each with a call of its own.
#
#> reaches:
#>   - "scale-down: a deletion starts"
#> dependsOn: [scale-down-unneeded-time]
#> story:
#>   - 10m15s delete 1 ×4
duration: 12m
autoscaler:
  release: 1.28.6
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
