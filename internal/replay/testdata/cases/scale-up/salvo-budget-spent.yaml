# A salvo ends once its budget is spent, and the other pool waits for the next iteration.
#
#> reaches:
#>   - "scale-up: it ends with pods left over"
#> dependsOn: [frequent-loops-enabled, salvo-scale-up-budget]
#> story:
#>   - 10s small put 4
#>   - 20s large put 1
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {expander: priority, frequent-loops-enabled: false, salvo-scale-up: true, salvo-scale-up-budget: 0s}
azure:
  client: instant
pools:
  - {name: small, max: 4, vms: 0, expanderPriority: 1}
  - {name: large, max: 9, vms: 0, cpu: 16, memory: 64Gi}
workloads:
  - {name: app, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 6}
