# most-pods takes the pool that helps the most pods.
#
#> reaches:
#>   - "scale-up: an expander scores the options"
#> dependsOn: [expander]
#> story:
#>   - 13s large put 2
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {expander: most-pods}
azure:
  client: instant
pools:
  - {name: small, max: 4, vms: 0, expanderPriority: 1}
  - {name: large, max: 9, vms: 0, cpu: 16, memory: 64Gi}
workloads:
  - {name: app, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 6}
