# With drain-priority-config the pods go in stages, each with its own grace period.
#
#> reaches:
#>   - "scale-down: a node is drained"
#> dependsOn: [drain-priority-config]
#> story:
#>   - 11m5s a delete 1
duration: 12m
autoscaler:
  release: 1.31.5
  flags: {drain-priority-config: "0:20,9:30"}
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 1}
  - {name: b, min: 1, max: 1}
workloads:
  - {name: low, replicas: 1, terminationTime: 5m}
  - {name: high, replicas: 1, priority: 9, terminationTime: 5m}
