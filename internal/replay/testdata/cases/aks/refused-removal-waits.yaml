# A refused delete of an unregistered VM is not tried again for another max-node-provision-time.
#
#> reaches:
#>   - "repair: long-unregistered VMs are deleted"
#> dependsOn: [RemovalRestartsTimer]
#> story:
#>   - 15m10s delete 1
#>   - 30m20s delete 1
autoscaler:
  release: aks-1.33
  config: {enableFastDeleteOnFailedProvisioning: false}
azure:
  client: instant
duration: 35m
pools:
  - {name: pool, min: 1, max: 20, vms: 1, failedVMs: 1}
workloads:
  - {name: web, replicas: 1, cpu: 3}
faults:
  - {api: deleteInstances, effect: reject}
