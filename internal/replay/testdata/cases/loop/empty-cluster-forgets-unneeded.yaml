# With scale-up-from-zero off, a cluster with no ready node forgets its unneeded ones.
#
#> reaches:
#>   - "loop: a cluster with no ready node is left alone"
#>   - "scale-down: every timer starts again"
#> dependsOn: [scale-up-from-zero]
#> story:
#>   - 16m15s delete 1
duration: 17m
autoscaler:
  release: 1.28.6
  flags: {scale-up-from-zero: false}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
events:
  - {at: 5m3s, do: notReady, count: 1}
  - {at: 6m3s, do: ready, count: 1}
