# enforce-node-group-min-size lifts a pool to its min with no pod pending.
#
#> reaches:
#>   - "scale-up: a group is lifted to its min"
#> dependsOn: [enforce-node-group-min-size]
#> story:
#>   - 10s put 4
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {enforce-node-group-min-size: true}
azure:
  client: instant
pools:
  - {name: pool, min: 4, max: 9, vms: 1}
