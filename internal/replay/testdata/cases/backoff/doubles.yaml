# A backoff doubles with each failure, up to its max.
#
#> reaches:
#>   - "backoff: it doubles"
#> dependsOn: [initial-node-group-backoff-duration, max-node-group-backoff-duration]
#> story:
#>   - 10s put 2
#>   - 10s backoff to 4m10s
#>   - 4m10s put 2
#>   - 4m10s backoff to 12m10s
#>   - 12m10s put 2
#>   - 12m10s backoff to 22m10s
#>   - 22m10s put 2
#>   - 22m10s backoff to 32m10s
duration: 30m
autoscaler:
  release: 1.28.6
  flags: {initial-node-group-backoff-duration: 4m, max-node-group-backoff-duration: 10m}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
faults:
  - {api: setCapacity, effect: reject}
