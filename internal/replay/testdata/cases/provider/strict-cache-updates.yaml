# With strictCacheUpdates, deletes that fail do not lower the size, so the scale-up starts from the true one.
#
#> reaches:
#>   - "vmss: an accepted delete fails"
#> dependsOn: [enableFastDeleteOnFailedProvisioning, strictCacheUpdates]
#> story:
#>   - 10s delete 1
#>   - 20s delete 1
#>   - 30s delete 1
#>   - 40s delete 1
#>   - 50s delete 1
#>   - 50s put 12
duration: 55s
autoscaler:
  release: 1.31.5
  config: {enableFastDeleteOnFailedProvisioning: true, strictCacheUpdates: true}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 9, failedVMs: 1}
workloads:
  - {name: app, replicas: 9, cpu: 3}
events:
  - {at: 43s, do: scale, replicas: 12}
faults:
  - {api: deleteInstances, effect: fail, after: 5s}
