# From 1.30, an estimate at its limit still fills its nodes with smaller pods, which most-pods counts.
#
#> reaches:
#>   - "scale-up: an estimate reaches its limit with pods left over"
#>   - "scale-up: an estimate packs pods of several workloads"
#> dependsOn: [EstimateFillsUp, expander]
#> story:
#>   - 10s a put 1
duration: 15s
autoscaler:
  release: 1.30.0
  flags: {expander: 'most-pods,priority'}
azure:
  client: instant
pools:
  - {name: a, max: 1, vms: 0}
  - {name: b, max: 1, vms: 0, cpu: 3200m, expanderPriority: 1}
workloads:
  - {name: large, replicas: 3, cpu: 3}
  - {name: small, replicas: 1, cpu: 500m}
