# A node that has not started and its placeholder count as one against max-nodes-total.
#
#> reaches:
#>   - "scale-up: a starting node and its placeholder count once"
#>   - "scale-up: it goes up to a limit of the cluster"
#> dependsOn: [max-nodes-total]
#> story:
#>   - 10s put 2
#>   - 3m13s put 4
duration: 4m
autoscaler:
  release: 1.35.0
  flags: {max-nodes-total: 4}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 2m13s, do: notReady, count: 1}
  - {at: 3m3s, do: scale, replicas: 9}
