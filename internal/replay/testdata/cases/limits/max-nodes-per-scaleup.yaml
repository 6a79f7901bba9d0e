# max-nodes-per-scaleup spreads a scale-up over several iterations.
#
#> reaches:
#>   - "scale-up: an estimate reaches its limit with pods left over"
#> dependsOn: [max-nodes-per-scaleup]
#> story:
#>   - 10s put 4
#>   - 20s put 6
#>   - 30s put 7
duration: 1m
autoscaler:
  release: 1.28.6
  flags: {max-nodes-per-scaleup: 2}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 7}
