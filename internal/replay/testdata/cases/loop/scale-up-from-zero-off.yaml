# With scale-up-from-zero off, a cluster with no ready node is left alone.
#
#> reaches:
#>   - "loop: a cluster with no ready node is left alone"
#> dependsOn: [scale-up-from-zero]
#> story: []
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {scale-up-from-zero: false}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 0}
workloads:
  - {name: app, replicas: 1, cpu: 3}
