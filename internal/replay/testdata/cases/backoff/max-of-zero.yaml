# The max of a backoff may be 0. The first one is still as long as its own flag says.
#
#> reaches:
#>   - "backoff: it doubles"
#> dependsOn: [initial-node-group-backoff-duration, max-node-group-backoff-duration, scan-interval]
#> story:
#>   - 2m0s put 2
#>   - 2m0s backoff to 3m0s
#>   - 6m0s put 2
#>   - 6m0s backoff to 6m0s
#>   - 10m0s put 2
#>   - 10m0s backoff to 10m0s
duration: 10m
autoscaler:
  release: 1.28.6
  flags: {initial-node-group-backoff-duration: 1m, max-node-group-backoff-duration: 0s, scan-interval: 2m}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
faults:
  - {api: setCapacity, effect: reject}
