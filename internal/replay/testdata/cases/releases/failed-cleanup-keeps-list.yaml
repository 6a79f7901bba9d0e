# From 1.31, a refused delete of failed VMs leaves the cached list, so another new VM is seen later.
#
#> reaches:
#>   - "repair: the delete of failed VMs is refused"
#> dependsOn:
#>   - FailedCleanupKeepsList
#>   - enableFastDeleteOnFailedProvisioning
#>   - force-delete-unregistered-nodes
#>   - max-node-provision-time
#> story:
#>   - 3m0s decrease
#>   - 4m0s delete 1
duration: 5m
autoscaler:
  release: 1.36.1
  flags: {force-delete-unregistered-nodes: true, max-node-provision-time: 2m}
  config: {enableFastDeleteOnFailedProvisioning: true}
azure:
  client: instant
kubernetes:
  registerTime: 1h
pools:
  - {name: pool, min: 3, max: 9, vms: 1, failedVMs: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 3s, do: setCapacity, capacity: 3}
