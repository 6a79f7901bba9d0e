# The dynamic delay follows the time that a taint takes to show, which is none here.
#
#> reaches:
#>   - "scale-down: a deletion starts"
#> dependsOn: [dynamic-node-delete-delay-after-taint-enabled]
#> story:
#>   - 10m10s delete 1 ×4
duration: 12m
autoscaler:
  release: 1.31.5
  flags: {dynamic-node-delete-delay-after-taint-enabled: true}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
