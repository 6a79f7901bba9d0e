# A backoff is forgotten after node-group-backoff-reset-timeout, even while it runs, and so does not double.
#
#> reaches:
#>   - "backoff: it is forgotten"
#> dependsOn: [initial-node-group-backoff-duration, node-group-backoff-reset-timeout]
#> story:
#>   - 10s put 2
#>   - 10s backoff to 9m10s
#>   - 9m10s put 2
#>   - 9m10s backoff to 18m10s
#>   - 18m10s put 2
#>   - 18m10s backoff to 27m10s
#>   - 27m10s put 2
#>   - 27m10s backoff to 37m10s
duration: 30m
autoscaler:
  release: 1.28.6
  flags: {initial-node-group-backoff-duration: 10m, node-group-backoff-reset-timeout: 9m}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
faults:
  - {api: setCapacity, effect: reject}
