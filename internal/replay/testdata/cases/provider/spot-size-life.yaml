# A Spot set's size is read again after getVmssSizeRefreshPeriod.
#
#> reaches:
#>   - "vmss: a Spot set is read on its own"
#> dependsOn: [getVmssSizeRefreshPeriod]
#> story: []
#> reads: 18
duration: 2m
autoscaler:
  release: 1.36.1
  config: {getVmssSizeRefreshPeriod: 5}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1, spot: true}
workloads:
  - {name: app, replicas: 1, cpu: 3}
