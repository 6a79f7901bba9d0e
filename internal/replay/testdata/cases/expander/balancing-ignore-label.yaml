# Pools that differ only in an ignored label are similar.
#
#> reaches:
#>   - "scale-up: similar groups are balanced"
#> dependsOn: [balancing-ignore-label]
#> story:
#>   - 10s a put 3
#>   - 10s b put 3
duration: 1m
autoscaler:
  release: 1.31.5
  flags: {balance-similar-node-groups: true, expander: priority, balancing-ignore-label: team}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1, expanderPriority: 1, labels: {team: a}}
  - {name: b, max: 9, vms: 1, labels: {team: b}}
workloads:
  - {name: app, replicas: 6, cpu: 3}
