# From 1.35, an unready node counts against max-nodes-total.
#
#> reaches:
#>   - "scale-up: it goes up to a limit of the cluster"
#> dependsOn: [NodeLimitCountsAll, max-nodes-total]
#> story:
#>   - 13s put 4
duration: 1m
autoscaler:
  release: 1.35.0
  flags: {max-nodes-total: 4}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 3}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: notReady, count: 1}
  - {at: 3s, do: scale, replicas: 6}
