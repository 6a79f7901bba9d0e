# priority takes the pool that ranks highest, and the next iteration another for the rest.
#
#> reaches:
#>   - "scale-up: an expander scores the options"
#> dependsOn: [expander, scan-interval]
#> story:
#>   - 10s small put 4
#>   - 20s large put 1
duration: 1m
autoscaler:
  release: 1.28.6
  flags: {expander: priority}
azure:
  client: instant
pools:
  - {name: small, max: 4, vms: 0, expanderPriority: 1}
  - {name: large, max: 9, vms: 0, cpu: 16, memory: 64Gi}
workloads:
  - {name: app, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 6}
