# A scale-up stops at max-nodes-total.
#
#> reaches:
#>   - "scale-up: it goes up to a limit of the cluster"
#> dependsOn: [max-nodes-total]
#> story:
#>   - 13s put 5
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {max-nodes-total: 5}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 7}
