# From 1.30, a fulfilled scale-up leaves the record of failures, so the next backoff is twice as long.
#
#> reaches:
#>   - "state: a scale-up request counts as fulfilled"
#>   - "backoff: it doubles"
#> dependsOn: [SuccessKeepsBackoff]
#> story:
#>   - 10s put 2
#>   - 10s backoff to 5m10s
#>   - 5m10s put 2
#>   - 10m10s put 3
#>   - 10m10s backoff to 20m10s
duration: 12m
autoscaler:
  release: 1.30.0
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 10m3s, do: scale, replicas: 3}
faults:
  - {api: setCapacity, effect: reject, times: 1}
  - {api: setCapacity, effect: reject, from: 10m}
