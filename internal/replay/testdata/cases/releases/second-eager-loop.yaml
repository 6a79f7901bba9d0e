# From 1.33, two iterations follow a scale-up with no pause, which shifts all later ones.
#
#> reaches:
#>   - "loop: an iteration follows with no pause"
#> dependsOn: [SecondEagerLoop, frequent-loops-enabled, scale-down-delay-after-add]
#> story:
#>   - 5m14s a put 2
#>   - 10m18s b delete 1
duration: 16m
autoscaler:
  release: 1.33.0
  flags: {frequent-loops-enabled: true, scale-down-delay-after-add: 0s}
  loopTime: 1s
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3, pools: [a]}
events:
  - {at: 5m3s, do: scale, replicas: 2}
