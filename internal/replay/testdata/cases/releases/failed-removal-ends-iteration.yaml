# In 1.3, a failed removal fails the iteration, until the liveness probe kills the process.
#
#> reaches:
#>   - "repair: long-unregistered VMs are deleted"
#>   - "health: the probe kills a loop that keeps failing"
#> dependsOn: [FailedRemovalEndsIteration, max-node-provision-time, scan-interval]
#> story:
#>   - 10m0s delete 1
#>   - 15m0s delete 1
#>   - 20m0s delete 1
#>   - 20m21s exit
duration: 27m
autoscaler:
  release: 1.3.5
  provider: agentPool
  flags: {max-node-provision-time: 1m, scan-interval: 5m}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1, failedVMs: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
faults:
  - {api: deleteInstances, effect: reject}
