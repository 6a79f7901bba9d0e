# So are pools of one size that reserve different amounts, if a DaemonSet evens out what is free.
#
#> reaches:
#>   - "scale-up: similar groups are balanced"
#> dependsOn: [max-allocatable-difference-ratio]
#> story:
#>   - 10s a put 3
#>   - 10s b put 3
duration: 1m
autoscaler:
  release: 1.31.5
  flags: {balance-similar-node-groups: true, expander: priority, max-allocatable-difference-ratio: 0.2}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1, expanderPriority: 1, vmSize: Standard_D4s_v3, cpu: 3500m}
  - {name: b, max: 9, vms: 1, vmSize: Standard_D4s_v3}
workloads:
  - {name: app, replicas: 6, cpu: 3}
  - {name: logs, kind: DaemonSet, cpu: 500m, pools: [b]}
