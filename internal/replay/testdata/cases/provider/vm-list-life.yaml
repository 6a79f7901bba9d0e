# The VMs are listed again after vmssVmsCacheTTL.
#
#> reaches:
#>   - "vmss: the VMs are listed anew"
#> dependsOn: [vmssVmsCacheTTL]
#> story: []
#> reads: 23
duration: 10m
autoscaler:
  release: 1.28.6
  config: {vmssVmsCacheTTL: 30}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
