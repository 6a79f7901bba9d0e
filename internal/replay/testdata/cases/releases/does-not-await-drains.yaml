# In 1.3, the iteration does not wait for a drain, so a scale-up follows at once.
#
#> reaches:
#>   - "scale-down: a node is drained"
#> story:
#>   - 10m10s b delete 1
#>   - 10m20s a put 2
duration: 11m
autoscaler:
  release: 1.3.5
  provider: agentPool
azure:
  client: instant
pools:
  - {name: a, min: 1, max: 9, vms: 1}
  - {name: b, min: 1, max: 9, vms: 2}
workloads:
  - {name: x, replicas: 1, cpu: 3, pools: [a]}
  - {name: "y", replicas: 8, cpu: 900m, pools: [b]}
events:
  - {at: 3s, do: scale, workload: "y", replicas: 2}
  - {at: 10m13s, do: scale, workload: x, replicas: 2}
