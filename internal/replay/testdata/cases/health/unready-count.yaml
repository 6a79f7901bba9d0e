# Two of four nodes are unready. With a lowered ok-total-unready-count that stops all scaling.
#
#> reaches:
#>   - "loop: the cluster is unhealthy"
#> dependsOn: [ok-total-unready-count]
#> story: []
duration: 1m
autoscaler:
  release: 1.28.6
  flags: {ok-total-unready-count: 1}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 4}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: notReady, count: 2}
  - {at: 5s, do: scale, replicas: 4}
