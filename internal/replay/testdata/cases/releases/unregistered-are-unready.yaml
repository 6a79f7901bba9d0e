# In 1.3, long-unregistered VMs count against the cluster's health, and stop the other pool.
#
#> reaches:
#>   - "loop: the cluster is unhealthy"
#> dependsOn: [UnregisteredAreUnready]
#> story: []
duration: 17m
autoscaler:
  release: 1.3.5
  provider: agentPool
azure:
  client: instant
pools:
  - {name: a, min: 5, max: 9, vms: 1, failedVMs: 4}
  - {name: b, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3, pools: [b]}
events:
  - {at: 16m3s, do: scale, replicas: 2}
