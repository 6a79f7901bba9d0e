# A scale-up stops at memory-total, which is in GiB.
#
#> reaches:
#>   - "scale-up: it goes up to a limit of the cluster"
#> dependsOn: [memory-total]
#> story:
#>   - 13s put 6
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {memory-total: '0:96'}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 7}
