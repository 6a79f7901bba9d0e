# With scale-down-delay-type-local, it holds back only its own pool.
#
#> reaches:
#>   - "scale-down: a group's own cool-down holds it back"
#> dependsOn: [scale-down-delay-type-local]
#> story:
#>   - 5m10s a put 2
#>   - 10m15s b delete 1
duration: 16m
autoscaler:
  release: 1.31.5
  flags: {scale-down-delay-type-local: true}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3, pools: [a]}
events:
  - {at: 5m3s, do: scale, replicas: 2}
