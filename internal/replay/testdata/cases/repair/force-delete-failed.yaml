# force-delete-failed-nodes deletes them all the same.
#
#> reaches:
#>   - "repair: a delete is forced"
#>   - "repair: VMs with creation errors are deleted"
#> dependsOn: [enableFastDeleteOnFailedProvisioning, force-delete-failed-nodes]
#> story:
#>   - 10s delete 2
duration: 17m
autoscaler:
  release: 1.36.1
  flags: {force-delete-failed-nodes: true}
  config: {enableFastDeleteOnFailedProvisioning: true}
azure:
  client: instant
pools:
  - {name: pool, min: 3, max: 9, vms: 1, failedVMs: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3}
