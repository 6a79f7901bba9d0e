# A node that has not started can be unneeded, if no placeholder stands in for it.
#
#> reaches:
#>   - "state: a node has not started yet"
#>   - "scale-down: an unready node is unneeded"
#> dependsOn: [scale-down-delay-after-add, scale-down-unready-time]
#> story:
#>   - 10s put 2
#>   - 3m45s delete 1
duration: 6m
autoscaler:
  release: 1.36.1
  flags: {scale-down-delay-after-add: 0s, scale-down-unready-time: 1m}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 2m33s, do: scale, replicas: 1}
  - {at: 2m33s, do: notReady, count: 1}
