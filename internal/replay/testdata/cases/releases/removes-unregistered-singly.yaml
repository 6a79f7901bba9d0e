# Up to 1.27, each long-unregistered VM gets a call of its own.
#
#> reaches:
#>   - "repair: long-unregistered VMs are deleted"
#> dependsOn: [RemovesUnregisteredSingly]
#> story:
#>   - 10s put 3
#>   - 15m10s backoff to 20m10s
#>   - 15m20s delete 1 ×2
duration: 18m
autoscaler:
  release: 1.27.8
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 3, cpu: 3}
faults:
  - {api: setCapacity, effect: neverRegister, times: 1}
