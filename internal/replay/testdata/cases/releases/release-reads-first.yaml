# From 1.34, the release of the lease begins with a read, which is repeated after a reset.
#
#> reaches:
#>   - "lease: it is lost"
#> dependsOn: [ReleaseReadsFirst]
#> story:
#>   - 1m20s exit
duration: 82s
autoscaler:
  release: 1.34.0
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
faults:
  - {api: kubernetes, effect: reset, from: 1m}
