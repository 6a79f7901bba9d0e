# From 1.36, a VM without a node is not upcoming unless a scale-up asked for it.
#
#> reaches:
#>   - "state: missing nodes do not count as upcoming"
#> dependsOn: [UpcomingNeedsRequest]
#> story:
#>   - 13s put 4
duration: 1m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1, failedVMs: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 3}
