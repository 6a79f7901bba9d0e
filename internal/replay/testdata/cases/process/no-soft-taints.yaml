# With max-bulk-soft-taint-count at 0 there are no soft taints, so a restart forgets the unneeded nodes.
#
#> reaches:
#>   - "scale-down: start-up does not read soft taints"
#> dependsOn: [max-bulk-soft-taint-count]
#> story:
#>   - 5m0s exit
duration: 12m
autoscaler:
  release: 1.36.1
  flags: {max-bulk-soft-taint-count: 0, node-deletion-candidate-ttl: 1h}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 5m, do: restart, samePod: true}
