# From 1.35, cores-total counts nodes and not the target size, so a failed VM takes none of it.
#
#> reaches:
#>   - "scale-up: it goes up to a limit of the cluster"
#> dependsOn: [TotalsFromNodes]
#> story:
#>   - 13s put 4
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {cores-total: '0:12'}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1, failedVMs: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 3}
