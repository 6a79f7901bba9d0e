# cloudProviderBackoff tries a failed call again, with pauses that its four keys shape.
#
#> reaches:
#>   - "client: a call is tried again"
#> dependsOn:
#>   - cloudProviderBackoff
#>   - cloudProviderBackoffDuration
#>   - cloudProviderBackoffExponent
#>   - cloudProviderBackoffJitter
#>   - cloudProviderBackoffRetries
#> story:
#>   - 10s put 2
#>   - 31s put 2
#>   - 1m36s put 2
#>   - 1m36s backoff to 5m10s
duration: 4m
autoscaler:
  release: 1.28.6
  config:
    cloudProviderBackoff: true
    cloudProviderBackoffDuration: 20
    cloudProviderBackoffExponent: 3
    cloudProviderBackoffJitter: 0.1
    cloudProviderBackoffRetries: 3
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
faults:
  - {api: setCapacity, effect: reject, status: 500}
