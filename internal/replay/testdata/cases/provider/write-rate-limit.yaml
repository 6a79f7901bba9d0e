# The client's rate limit lets a burst of two writes through, and refuses the third.
#
#> reaches:
#>   - "client: the rate limit refuses a call"
#> dependsOn:
#>   - cloudProviderRateLimit
#>   - cloudProviderRateLimitBucketWrite
#>   - cloudProviderRateLimitQPSWrite
#>   - max-nodes-per-scaleup
#> story:
#>   - 10s put 2
#>   - 20s put 3
#>   - 30s backoff to 5m30s
duration: 1m
autoscaler:
  release: 1.28.6
  flags: {max-nodes-per-scaleup: 1}
  config: {cloudProviderRateLimit: true, cloudProviderRateLimitBucketWrite: 2, cloudProviderRateLimitQPSWrite: 0.01}
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 6, cpu: 3}
