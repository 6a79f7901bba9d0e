# The scale sets are listed again after vmssCacheTTL.
#
#> reaches:
#>   - "vmss: the list of scale sets expires"
#> dependsOn: [vmssCacheTTL]
#> story: []
#> reads: 9
duration: 2m
autoscaler:
  release: 1.28.6
  config: {vmssCacheTTL: 20}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
