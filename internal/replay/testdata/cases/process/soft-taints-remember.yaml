# With node-deletion-candidate-ttl, soft taints carry that time across a restart.
#
#> reaches:
#>   - "scale-down: a soft taint restores a timer"
#> dependsOn: [node-deletion-candidate-ttl]
#> story:
#>   - 5m0s exit
#>   - 10m15s delete 1 ×4
duration: 12m
autoscaler:
  release: 1.36.1
  flags: {node-deletion-candidate-ttl: 1h}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 5m, do: restart, samePod: true}
