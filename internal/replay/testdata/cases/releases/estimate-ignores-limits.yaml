# Up to 1.27, the expander sees options that max has not capped, so both pools seem to help every pod.
#
#> reaches:
#>   - "scale-up: an expander scores the options"
#> dependsOn: [EstimateIgnoresLimits, expander]
#> story:
#>   - 10s small put 4
#>   - 20s large put 1
duration: 1m
autoscaler:
  release: 1.27.8
  flags: {expander: 'most-pods,priority'}
azure:
  client: instant
pools:
  - {name: small, max: 4, vms: 0, expanderPriority: 1}
  - {name: large, max: 9, vms: 0, cpu: 16, memory: 64Gi}
workloads:
  - {name: app, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 6}
