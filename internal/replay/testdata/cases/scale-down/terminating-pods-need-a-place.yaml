# A node is not unneeded while its terminating pods would fit nowhere else.
#
#> reaches:
#>   - "scale-down: a node's pods fit nowhere else"
#> dependsOn: [scale-down-unneeded-time]
#> story:
#>   - 6m15s delete 1
duration: 7m
autoscaler:
  release: 1.28.6
  flags: {scale-down-unneeded-time: 1m}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 2}
workloads:
  - {name: a, replicas: 1, cpu: 4}
  - {name: b, replicas: 1, cpu: 1, terminationTime: 3m}
events:
  - {at: 3s, do: scale, workload: b, replicas: 0}
