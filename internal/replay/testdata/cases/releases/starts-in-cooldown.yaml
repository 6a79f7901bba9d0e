# Up to 1.19, every scale-down delay runs from the start of the process.
#
#> reaches:
#>   - "scale-down: a cool-down holds it back"
#> dependsOn: [StartsInCooldown, scale-down-unneeded-time]
#> story:
#>   - 10m0s delete 1 ×4
duration: 12m
autoscaler:
  release: 1.19.1
  provider: clusterAPI
  flags: {scale-down-unneeded-time: 1m}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
