# A new pod waits until the old one's lease has expired.
#
#> reaches:
#>   - "lease: a new pod waits for it to expire"
#> dependsOn: [leader-elect, leader-elect-lease-duration, leader-elect-retry-period]
#> story:
#>   - 30s exit
#>   - 2m10s put 2
duration: 3m
autoscaler:
  release: 1.28.6
  flags: {leader-elect-lease-duration: 90s}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 30s, do: restart}
  - {at: 33s, do: scale, replicas: 2}
