# In 1.3, deletes of empty nodes that keep failing fail the health check.
#
#> reaches:
#>   - "scale-down: the iteration waits for its deletes"
#>   - "health: the probe kills a loop that keeps failing"
#> dependsOn:
#>   - max-failing-time
#>   - scale-down-delay-after-add
#>   - scale-down-delay-after-failure
#>   - scale-down-unneeded-time
#>   - scan-interval
#> story:
#>   - 2m0s delete 1
#>   - 2m51s exit
duration: 3m30s
autoscaler:
  release: 1.3.5
  provider: agentPool
  flags:
    max-failing-time: 90s
    scale-down-delay-after-add: 0s
    scale-down-delay-after-failure: 0s
    scale-down-unneeded-time: 0s
    scan-interval: 1m
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3}
faults:
  - {api: deleteInstances, effect: reject}
