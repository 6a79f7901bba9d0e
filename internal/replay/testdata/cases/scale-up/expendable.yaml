# A pod below expendable-pods-priority-cutoff gets no node.
#
#> reaches:
#>   - "scale-up: a group is increased"
#> dependsOn: [expendable-pods-priority-cutoff]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.31.5
  flags: {expendable-pods-priority-cutoff: 5}
azure:
  client: instant
pools:
  - {max: 9}
workloads:
  - {name: low, replicas: 3, cpu: 3}
  - {name: high, replicas: 1, cpu: 3, priority: 5}
