# A workload with too few replicas keeps its node.
#
#> reaches:
#>   - "scale-down: a pod blocks a drain"
#> dependsOn: [min-replica-count]
#> story: []
duration: 12m
autoscaler:
  release: 1.31.5
  flags: {min-replica-count: 2}
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 1}
  - {name: b, min: 1, max: 1}
workloads:
  - {replicas: 1}
