# So are pools of which one has a DaemonSet.
#
#> reaches:
#>   - "scale-up: similar groups are balanced"
#> dependsOn: [max-free-difference-ratio]
#> story:
#>   - 10s a put 3
#>   - 10s b put 3
duration: 1m
autoscaler:
  release: 1.31.5
  flags: {balance-similar-node-groups: true, expander: priority, max-free-difference-ratio: 0.2}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1, expanderPriority: 1, cpu: 4}
  - {name: b, max: 9, vms: 1, cpu: 4}
workloads:
  - {name: app, replicas: 6, cpu: 3}
  - {name: logs, kind: DaemonSet, cpu: 500m, pools: [b]}
