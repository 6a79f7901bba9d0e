# max-scale-down-parallelism limits one round, and the next waits for the delay after a delete.
#
#> reaches:
#>   - "scale-down: a budget of parallelism holds nodes back"
#>   - "scale-down: a cool-down holds it back"
#> dependsOn: [max-scale-down-parallelism, scale-down-delay-after-delete]
#> story:
#>   - 10m15s delete 1 ×2
#>   - 11m15s delete 1 ×2
duration: 12m
autoscaler:
  release: 1.28.6
  flags: {max-scale-down-parallelism: 2, scale-down-delay-after-delete: 1m}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
