# From 1.35, a maximum of 0 cores allows no new node.
#
#> reaches:
#>   - "scale-up: a limit of the cluster leaves no room"
#> dependsOn: [TotalsFromNodes, cores-total]
#> story: []
duration: 1m
autoscaler:
  release: 1.35.0
  flags: {cores-total: '0:0'}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 7}
