# With parallel-scale-up, balanced pools are increased at the same time.
#
#> reaches:
#>   - "scale-up: groups are increased side by side"
#> dependsOn: [balance-similar-node-groups, parallel-scale-up]
#> story:
#>   - 19s a put 5
#>   - 19s b put 5
duration: 1m
autoscaler:
  release: 1.28.6
  flags: {balance-similar-node-groups: true, parallel-scale-up: true}
azure:
  callTime: 2s
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 3, expanderPriority: 1}
workloads:
  - {name: app, replicas: 4, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 10}
