# The provider refuses to delete failed VMs in a pool that is at its min.
#
#> reaches:
#>   - "repair: the delete of failed VMs is refused"
#> dependsOn: [enableFastDeleteOnFailedProvisioning]
#> story:
#>   - 15m10s decrease
duration: 17m
autoscaler:
  release: 1.36.1
  config: {enableFastDeleteOnFailedProvisioning: true}
azure:
  client: instant
pools:
  - {name: pool, min: 3, max: 9, vms: 1, failedVMs: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3}
