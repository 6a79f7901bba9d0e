# With ignore-daemonsets-utilization a node that has only a large DaemonSet can go.
#
#> reaches:
#>   - "scale-down: a deletion starts"
#> dependsOn: [ignore-daemonsets-utilization]
#> story:
#>   - 10m15s a delete 1
duration: 12m
autoscaler:
  release: 1.31.5
  flags: {ignore-daemonsets-utilization: true}
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 1}
  - {name: b, min: 1, max: 1}
workloads:
  - {kind: DaemonSet, cpu: 3}
