# A node whose pods fit nowhere is looked at again only after unremovable-node-recheck-timeout.
#
#> reaches:
#>   - "scale-down: a node's pods fit nowhere else"
#> dependsOn: [scale-down-unneeded-time, unremovable-node-recheck-timeout]
#> story:
#>   - 2m15s b delete 1
duration: 7m
autoscaler:
  release: 1.28.6
  flags: {scale-down-unneeded-time: 1m, unremovable-node-recheck-timeout: 1m}
azure:
  client: instant
pools:
  - {name: a, min: 1, max: 1, vms: 1}
  - {name: b, max: 9, vms: 1}
workloads:
  - {name: large, replicas: 1, cpu: 3500m, pools: [a]}
  - {name: small, replicas: 1, cpu: 1}
events:
  - {at: 33s, do: scale, workload: large, replicas: 0}
