# Until an iteration has succeeded, max-startup-time takes the place of the other limits.
#
#> reaches:
#>   - "health: the probe kills a loop that keeps failing"
#> dependsOn: [max-startup-time, scan-interval]
#> story:
#>   - 2m21s exit
duration: 3m
autoscaler:
  release: 1.36.1
  flags: {max-startup-time: 2m, scan-interval: 70s}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
faults:
  - {api: listScaleSets, effect: reject, from: 5s}
