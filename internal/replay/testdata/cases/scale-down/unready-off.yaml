# With scale-down-unready-enabled off, an unready node stays.
#
#> reaches:
#>   - "scale-down: an unready node may not be removed"
#> dependsOn: [scale-down-unready-enabled]
#> story: []
duration: 22m
autoscaler:
  release: 1.28.6
  flags: {scale-down-unready-enabled: false}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 3s, do: notReady, count: 1}
