# From 1.30.5, evicted pods no longer count on top of their replacements, so no node is bought.
#
#> reaches:
#>   - "scale-up: the pods of a draining node count as pending"
#> dependsOn: [TerminatingPodsNeedRoom]
#> story:
#>   - 12m15s delete 1
duration: 12m30s
autoscaler:
  release: 1.30.5
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 8, cpu: 900m, terminationTime: 1m}
events:
  - {at: 3s, do: scale, replicas: 4}
