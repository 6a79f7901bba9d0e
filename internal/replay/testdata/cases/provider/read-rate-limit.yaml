# The client's rate limit refuses reads, which then never reach Azure.
#
#> reaches:
#>   - "client: the rate limit refuses a call"
#> dependsOn: [cloudProviderRateLimit, cloudProviderRateLimitBucket, cloudProviderRateLimitQPS]
#> story: []
#> reads: 4
duration: 3m
autoscaler:
  release: 1.28.6
  config:
    cloudProviderRateLimit: true
    cloudProviderRateLimitBucket: 2
    cloudProviderRateLimitQPS: 0.01
    vmssCacheTTL: 10
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
