# A node is deleted node-delete-delay-after-taint after its taint.
#
#> reaches:
#>   - "scale-down: a deletion starts"
#> dependsOn: [node-delete-delay-after-taint]
#> story:
#>   - 10m40s delete 1 ×4
duration: 12m
autoscaler:
  release: 1.28.6
  flags: {node-delete-delay-after-taint: 30s}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
