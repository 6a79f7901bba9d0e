# The liveness probe kills a loop that is blocked for longer than max-inactivity.
#
#> reaches:
#>   - "health: the probe kills a loop that is blocked"
#> dependsOn: [max-inactivity]
#> story:
#>   - 3m21s exit
duration: 5m
autoscaler:
  release: 1.28.6
  flags: {max-inactivity: 2m}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
faults:
  - {api: listScaleSets, effect: hang, from: 1m}
