# Up to 1.26, no placeholder hides a node that has not started, so it is removed as unready.
#
#> reaches:
#>   - "state: a node has not started yet"
#>   - "scale-down: an unready node is unneeded"
#> dependsOn: [NotStartedNodesVisible, scale-down-delay-after-add, scale-down-unready-time]
#> story:
#>   - 10s put 2
#>   - 3m25s delete 1
#>   - 3m30s put 2
duration: 6m
autoscaler:
  release: 1.26.8
  flags: {scale-down-delay-after-add: 0s, scale-down-unready-time: 1m}
azure:
  client: instant
kubernetes:
  tolerationTime: 0s
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 2m13s, do: notReady, count: 1}
