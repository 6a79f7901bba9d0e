# With scale-down-enabled off, empty nodes stay.
#
#> reaches:
#>   - "scale-down: it is turned off"
#> dependsOn: [scale-down-enabled]
#> story: []
duration: 12m
autoscaler:
  release: 1.28.6
  flags: {scale-down-enabled: false}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
