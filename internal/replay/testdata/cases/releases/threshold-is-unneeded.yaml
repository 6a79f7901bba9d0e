# With this fix, a node that is exactly at the utilisation threshold is removed.
#
#> reaches:
#>   - "scale-down: a node is drained"
#> dependsOn: [ThresholdIsUnneeded]
#> story:
#>   - 10m15s delete 1
duration: 11m
autoscaler:
  release: 1.34.3
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 4, cpu: 2}
events:
  - {at: 3s, do: scale, replicas: 2}
