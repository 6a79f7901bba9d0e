# In 1.3, the backoff after a failed IncreaseSize runs from its return.
#
#> reaches:
#>   - "scale-up: IncreaseSize fails"
#> dependsOn: [BackoffFromReturn]
#> story:
#>   - 10s put 2
#>   - 1m40s backoff to 6m40s
duration: 3m
autoscaler:
  release: 1.3.5
  provider: agentPool
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
faults:
  - {api: setCapacity, effect: fail}
