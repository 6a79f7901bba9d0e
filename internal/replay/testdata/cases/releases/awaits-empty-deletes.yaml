# In 1.3, the iteration waits until the empty nodes are deleted, and a scale-up waits with it.
#
#> reaches:
#>   - "scale-down: the iteration waits for its deletes"
#> dependsOn: [AwaitsEmptyDeletes]
#> story:
#>   - 10m10s b delete 1
#>   - 11m10s b put 1
#>   - 12m50s a put 2
duration: 14m
autoscaler:
  release: 1.3.5
  provider: agentPool
azure:
  client: instant
pools:
  - {name: a, min: 1, max: 9, vms: 1}
  - {name: b, min: 1, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3, pools: [a]}
events:
  - {at: 10m13s, do: scale, replicas: 2}
