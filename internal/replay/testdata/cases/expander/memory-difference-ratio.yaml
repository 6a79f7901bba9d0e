# Pools whose memory differs by 3 % are similar if the ratio allows it.
#
#> reaches:
#>   - "scale-up: similar groups are balanced"
#> dependsOn: [memory-difference-ratio]
#> story:
#>   - 10s a put 3
#>   - 10s b put 3
duration: 1m
autoscaler:
  release: 1.31.5
  flags: {balance-similar-node-groups: true, expander: priority, memory-difference-ratio: 0.04}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1, expanderPriority: 1, memory: 100Gi}
  - {name: b, max: 9, vms: 1, memory: 97Gi}
workloads:
  - {name: app, replicas: 6, cpu: 3}
