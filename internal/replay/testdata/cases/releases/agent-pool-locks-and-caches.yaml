# In 1.3.9, the agent pool takes one delete at a time, each with the write of the count that follows it.
#
#> reaches:
#>   - "agent pool: a delete writes the count back"
#> dependsOn: [AgentPoolLocksAndCaches]
#> story:
#>   - 10m10s delete 1
#>   - 11m10s put 2
#>   - 12m40s delete 1
#>   - 13m40s put 1
duration: 15m
autoscaler:
  release: 1.3.9
  provider: agentPool
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 3}
workloads:
  - {name: app, replicas: 1, cpu: 3}
