# From 1.34, the iteration goes on after a scale-up, and lifts another pool to its min.
#
#> reaches:
#>   - "loop: it goes on after a scale-up"
#>   - "scale-up: a group is lifted to its min"
#> dependsOn: [ScaleUpCarriesOn, enforce-node-group-min-size]
#> story:
#>   - 10s a put 2
#>   - 10s b put 1
duration: 1m
autoscaler:
  release: 1.34.0
  flags: {enforce-node-group-min-size: true}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, min: 1, max: 9, vms: 0}
workloads:
  - {name: app, replicas: 2, cpu: 3, pools: [a]}
