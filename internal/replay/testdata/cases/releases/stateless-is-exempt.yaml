# In early patches of 1.28 and 1.29, a VM that is listed with no state is never removed as unregistered.
#
#> reaches:
#>   - "state: a VM without a node is listed with no state"
#> dependsOn: [StatelessIsExempt]
#> story:
#>   - 10s put 3
#>   - 15m10s backoff to 20m10s
#>   - 15m20s decrease
duration: 18m
autoscaler:
  release: 1.28.5
  provider: clusterAPI
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 3, cpu: 3}
faults:
  - {api: setCapacity, effect: neverRegister, times: 1}
