# A scale-up stops at the last whole node within cores-total.
#
#> reaches:
#>   - "scale-up: it goes up to a limit of the cluster"
#> dependsOn: [cores-total]
#> story:
#>   - 10s put 4
duration: 1m
autoscaler:
  release: 1.28.6
  flags: {cores-total: '0:17'}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 7}
