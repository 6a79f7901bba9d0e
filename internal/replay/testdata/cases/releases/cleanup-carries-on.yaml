# From 1.31, the iteration that deletes a failed VM also scales up.
#
#> reaches:
#>   - "repair: the iteration goes on after deleting failed VMs"
#> dependsOn: [CleanupCarriesOn, enableFastDeleteOnFailedProvisioning]
#> story:
#>   - 10s delete 1
#>   - 10s put 3
duration: 1m
autoscaler:
  release: 1.31.5
  config: {enableFastDeleteOnFailedProvisioning: true}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1, failedVMs: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 3}
