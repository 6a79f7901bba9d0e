# Cluster API does not list an empty pool without annotations as a group, so it is not lifted to its min.
#
#> reaches:
#>   - "scale-up: a group below its min cannot be lifted"
#> story: []
duration: 1m
autoscaler:
  release: 1.36.1
  provider: clusterAPI
  flags: {enforce-node-group-min-size: true}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 0}
