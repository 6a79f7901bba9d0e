# After max-node-startup-time a new node counts as unready, and here stops the other pool too.
#
#> reaches:
#>   - "state: a node has not started yet"
#>   - "loop: the cluster is unhealthy"
#> dependsOn: [max-node-startup-time, max-total-unready-percentage, ok-total-unready-count]
#> story:
#>   - 10s a put 2
duration: 6m
autoscaler:
  release: 1.36.1
  flags: {max-node-startup-time: 1m, max-total-unready-percentage: 10, ok-total-unready-count: 0}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 1}
workloads:
  - {name: x, replicas: 2, cpu: 3, pools: [a]}
  - {name: "y", replicas: 1, cpu: 3, pools: [b]}
events:
  - {at: 2m13s, do: notReady, pool: a, count: 1}
  - {at: 2m13s, do: scale, workload: x, replicas: 1}
  - {at: 5m3s, do: scale, workload: "y", replicas: 2}
