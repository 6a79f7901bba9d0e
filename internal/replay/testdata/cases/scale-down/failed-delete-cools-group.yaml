# With scale-down-delay-type-local, a failed DeleteNodes starts that pool's cool-down.
#
#> reaches:
#>   - "scale-down: a deletion fails and the taint comes off"
#>   - "scale-down: a group's own cool-down holds it back"
#> dependsOn: [scale-down-delay-type-local, scale-down-unneeded-time]
#> story:
#>   - 1m15s delete 1
#>   - 5m25s delete 1
duration: 6m
autoscaler:
  release: 1.31.5
  flags: {scale-down-delay-type-local: true, scale-down-unneeded-time: 1m}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
faults:
  - {api: deleteInstances, effect: reject, times: 1}
