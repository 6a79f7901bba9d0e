# Soft taints that are older than node-deletion-candidate-ttl restore nothing after a restart.
#
#> reaches:
#>   - "scale-down: a soft taint is set or removed"
#> story:
#>   - 5m0s exit
duration: 12m
autoscaler:
  release: 1.36.1
  flags: {node-deletion-candidate-ttl: 1m}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 5m, do: restart, samePod: true}
