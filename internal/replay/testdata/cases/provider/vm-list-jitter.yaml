# vmssVmsCacheJitter shortens the life of each list of VMs at random.
#
#> reaches:
#>   - "vmss: the VMs are listed anew"
#> dependsOn: [vmssVmsCacheJitter]
#> story: []
#> reads: 46
duration: 30m
autoscaler:
  release: 1.28.6
  config: {vmssVmsCacheJitter: 290}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
