# An unhealthy pool is not lifted to its min.
#
#> reaches:
#>   - "scale-up: a group below its min cannot be lifted"
#> story: []
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {enforce-node-group-min-size: true}
azure:
  client: instant
pools:
  - {name: a, min: 9, max: 9, vms: 5}
  - {name: b, max: 9, vms: 9}
events:
  - {at: 3s, do: notReady, pool: a, count: 4}
