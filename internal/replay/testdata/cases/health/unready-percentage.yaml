# Half the nodes are unready. With a raised max-total-unready-percentage the cluster still scales up.
#
#> reaches:
#>   - "state: a node counts as unready"
#> dependsOn: [max-total-unready-percentage]
#> story:
#>   - 10s put 10
duration: 1m
autoscaler:
  release: 1.28.6
  flags: {max-total-unready-percentage: 60}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 8}
workloads:
  - {name: app, replicas: 4, cpu: 3}
events:
  - {at: 3s, do: notReady, count: 4}
  - {at: 5s, do: scale, replicas: 6}
