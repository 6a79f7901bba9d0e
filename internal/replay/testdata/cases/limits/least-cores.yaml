# The lower end of cores-total holds, until a stale size adds placeholders that count as cores.
#
#> reaches:
#>   - "scale-down: min keeps an unneeded node"
#> dependsOn: [cores-total]
#> story:
#>   - 10m15s delete 1 ×2
#>   - 11m25s delete 1 ×2
duration: 12m
autoscaler:
  release: 1.28.6
  flags: {cores-total: '12:100'}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
