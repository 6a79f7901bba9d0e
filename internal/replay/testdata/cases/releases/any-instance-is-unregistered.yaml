# Up to 1.27, a VM that has failed or is being deleted still counts as unregistered.
#
#> reaches:
#>   - "repair: long-unregistered VMs are deleted"
#> dependsOn: [AnyInstanceIsUnregistered]
#> story:
#>   - 15m10s delete 1
#>   - 16m10s put 3
duration: 18m
autoscaler:
  release: 1.27.8
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1, failedVMs: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 16m3s, do: scale, replicas: 2}
faults:
  - {api: deleteInstances, effect: hang}
