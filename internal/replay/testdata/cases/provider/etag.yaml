# With enableVMSSEtag, a PUT after an outside write is refused, and sent again once the set has been read anew.
#
#> reaches:
#>   - "vmss: a scale-up meets a stale ETag"
#> dependsOn: [enableVMSSEtag]
#> story:
#>   - 33s put 8 ×2
duration: 1m
autoscaler:
  release: 1.35.2
  config: {enableVMSSEtag: true}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 15s, do: setCapacity, capacity: 5}
  - {at: 23s, do: scale, replicas: 8}
