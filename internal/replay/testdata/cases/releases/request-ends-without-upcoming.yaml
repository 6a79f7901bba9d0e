# From 1.36, a request ends with no backoff once its VMs are long unregistered.
#
#> reaches:
#>   - "state: a scale-up request counts as fulfilled"
#>   - "repair: long-unregistered VMs are deleted"
#> dependsOn: [RequestEndsWithoutUpcoming]
#> story:
#>   - 10s put 3
#>   - 15m10s delete 2
#>   - 15m10s put 5
duration: 18m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 3, cpu: 3}
faults:
  - {api: setCapacity, effect: neverRegister, times: 1}
