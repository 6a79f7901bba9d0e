# From 1.26, a process that has lost its lease tries to release it, and exits only when the link is back.
#
#> reaches:
#>   - "lease: it is lost"
#> dependsOn: [ReleasesLease]
#> story:
#>   - 1m30s exit
duration: 3m
autoscaler:
  release: 1.28.6
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
faults:
  - {api: kubernetes, effect: drop, from: 1m, until: 90s}
