# With balancing, like pools are brought to the same size.
#
#> reaches:
#>   - "scale-up: similar groups are balanced"
#> dependsOn: [balance-similar-node-groups]
#> story:
#>   - 13s a put 5
#>   - 13s b put 5
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {balance-similar-node-groups: true, expander: priority}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 3, expanderPriority: 1}
workloads:
  - {name: app, replicas: 4, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 10}
