# A salvo grows both pools in one iteration.
#
#> reaches:
#>   - "scale-up: a salvo goes on"
#> dependsOn: [frequent-loops-enabled, salvo-scale-up]
#> story:
#>   - 10s small put 4
#>   - 10s large put 1
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {expander: priority, frequent-loops-enabled: false, salvo-scale-up: true}
azure:
  client: instant
pools:
  - {name: small, max: 4, vms: 0, expanderPriority: 1}
  - {name: large, max: 9, vms: 0, cpu: 16, memory: 64Gi}
workloads:
  - {name: app, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 6}
