# A cordoned node that is being deleted does not count as ready against max-nodes-total.
#
#> reaches:
#>   - "scale-up: it goes up to a limit of the cluster"
#> dependsOn: [cordon-node-before-terminating, scale-down-unneeded-time]
#> story:
#>   - 1m15s delete 1
#>   - 1m30s put 2
duration: 3m
autoscaler:
  release: 1.28.6
  flags: {cordon-node-before-terminating: true, max-nodes-total: 2, scale-down-unneeded-time: 1m}
azure:
  deleteTime: 5m
  client: instant
pools:
  - {name: pool, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 83s, do: scale, replicas: 2}
