# Up to 1.27, a size is not incorrect while an open request explains it, so nothing is decreased when that times out.
#
#> reaches:
#>   - "state: a scale-up request times out"
#> dependsOn: [MismatchByRange]
#> story:
#>   - 10s put 2
#>   - 15m10s backoff to 20m10s
duration: 17m
autoscaler:
  release: 1.27.8
azure:
  createTime: 10s
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
faults:
  - {api: setCapacity, effect: fail, times: 1, leaves: capacity}
