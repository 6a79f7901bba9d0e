# From 1.36, a request that times out is taken back with DecreaseTargetSize.
#
#> reaches:
#>   - "state: a scale-up request times out"
#> dependsOn: [TimeoutDecreasesTarget, frequent-loops-enabled, max-node-provision-time]
#> story:
#>   - 10s put 3
#>   - 15m10s backoff to 20m10s
#>   - 15m10s decrease
#>   - 15m20s delete 2
duration: 18m
autoscaler:
  release: 1.36.1
  flags: {frequent-loops-enabled: false}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 3, cpu: 3}
faults:
  - {api: setCapacity, effect: neverRegister, times: 1}
