# A node that is above a lowered utilisation threshold stays.
#
#> reaches:
#>   - "scale-down: utilisation keeps a node"
#> dependsOn: [scale-down-utilization-threshold]
#> story: []
duration: 13m
autoscaler:
  release: 1.28.6
  flags: {scale-down-utilization-threshold: 0.2}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 4}
workloads:
  - {name: app, replicas: 16, cpu: 900m}
events:
  - {at: 3s, do: scale, replicas: 4}
