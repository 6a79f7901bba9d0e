# A node that vanishes between its drain and its delete ends the deletion without harm.
#
#> reaches:
#>   - "scale-down: a node is drained"
#>   - "scale-down: a deletion waits for the batcher"
#> dependsOn: [node-deletion-batcher-interval]
#> story: []
duration: 12m
autoscaler:
  release: 1.31.5
  flags: {node-deletion-batcher-interval: 5m}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 8, cpu: 900m}
events:
  - {at: 3s, do: scale, replicas: 2}
  - {at: 10m23s, do: setCapacity, capacity: 0}
  - {at: 11m, do: scale, replicas: 0}
