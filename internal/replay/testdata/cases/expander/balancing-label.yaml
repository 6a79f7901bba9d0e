# With balancing-label, pools that agree in it are similar whatever their size.
#
#> reaches:
#>   - "scale-up: similar groups are balanced"
#> dependsOn: [balancing-label]
#> story:
#>   - 10s a put 3
#>   - 10s b put 3
duration: 1m
autoscaler:
  release: 1.31.5
  flags: {balance-similar-node-groups: true, expander: priority, balancing-label: team}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1, expanderPriority: 1, labels: {team: a}}
  - {name: b, max: 9, vms: 1, labels: {team: a}, memory: 32Gi}
workloads:
  - {name: app, replicas: 6, cpu: 3}
