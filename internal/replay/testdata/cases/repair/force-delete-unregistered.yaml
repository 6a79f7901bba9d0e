# force-delete-unregistered-nodes deletes VMs without a node in a pool that is at its min.
#
#> reaches:
#>   - "repair: a delete is forced"
#>   - "repair: long-unregistered VMs are deleted"
#> dependsOn: [force-delete-unregistered-nodes]
#> story:
#>   - 15m10s delete 2
duration: 17m
autoscaler:
  release: 1.36.1
  flags: {force-delete-unregistered-nodes: true}
azure:
  client: instant
pools:
  - {name: pool, min: 3, max: 9, vms: 1, failedVMs: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3}
