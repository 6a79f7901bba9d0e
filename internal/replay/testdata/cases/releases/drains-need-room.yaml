# The pods of a node that is being drained count as pending. Up to 1.30.4 they count twice, and buy a node.
#
#> reaches:
#>   - "scale-up: the pods of a draining node count as pending"
#> dependsOn: [DrainsNeedRoom]
#> story:
#>   - 11m20s put 3
#>   - 12m15s delete 1
duration: 12m30s
autoscaler:
  release: 1.30.4
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 8, cpu: 900m, terminationTime: 1m}
events:
  - {at: 3s, do: scale, replicas: 4}
