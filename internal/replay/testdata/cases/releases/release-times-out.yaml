# From 1.31, it gives that up after one more renew deadline.
#
#> reaches:
#>   - "lease: it is lost"
#> dependsOn: [ReleaseTimesOut, leader-elect-renew-deadline]
#> story:
#>   - 1m20s exit
duration: 3m
autoscaler:
  release: 1.31.0
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
faults:
  - {api: kubernetes, effect: drop, from: 1m, until: 90s}
