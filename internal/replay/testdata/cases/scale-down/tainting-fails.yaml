# If tainting fails, scale-down waits for scale-down-delay-after-failure.
#
#> reaches:
#>   - "scale-down: tainting fails"
#>   - "scale-down: a cool-down holds it back"
#> dependsOn: [leader-elect, scale-down-delay-after-failure]
#> story:
#>   - 11m15s delete 1 ×4
duration: 12m
autoscaler:
  release: 1.28.6
  flags: {leader-elect: false, scale-down-delay-after-failure: 1m}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
faults:
  - {api: kubernetes, effect: refuse, from: 10m5s, until: 10m15s}
