# A scale-up in one pool holds back the scale-down of every pool.
#
#> reaches:
#>   - "scale-down: a cool-down holds it back"
#> dependsOn: [scale-down-delay-after-add]
#> story:
#>   - 5m10s a put 2
#>   - 15m15s b delete 1
duration: 16m
autoscaler:
  release: 1.31.5
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3, pools: [a]}
events:
  - {at: 5m3s, do: scale, replicas: 2}
