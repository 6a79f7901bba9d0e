# The batcher puts the deletes of its interval into one call.
#
#> reaches:
#>   - "scale-down: a deletion waits for the batcher"
#> dependsOn: [node-deletion-batcher-interval]
#> story:
#>   - 10m35s delete 4
duration: 12m
autoscaler:
  release: 1.28.6
  flags: {node-deletion-batcher-interval: 20s}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
