# An unready node waits for scale-down-unready-time, which is longer.
#
#> reaches:
#>   - "scale-down: an unready node is unneeded"
#> dependsOn: [scale-down-unready-time]
#> story:
#>   - 20m15s delete 1
duration: 22m
autoscaler:
  release: 1.28.6
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 3s, do: notReady, count: 1}
