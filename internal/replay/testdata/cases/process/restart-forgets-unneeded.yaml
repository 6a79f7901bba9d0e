# A restart forgets for how long nodes have been unneeded.
#
#> reaches:
#>   - "scale-down: start-up does not read soft taints"
#> story:
#>   - 5m0s exit
duration: 12m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 5m, do: restart, samePod: true}
