# From 1.35, a group without a template holds no other group back.
#
#> reaches:
#>   - "scale-up: a group without a template is passed over"
#> dependsOn: [TotalsFromNodes]
#> story:
#>   - 13s b put 2
duration: 1m
autoscaler:
  release: 1.36.1
  provider: clusterAPI
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3, pools: [b]}
events:
  - {at: 1s, do: notReady, pool: a, count: 1}
  - {at: 3s, do: scale, replicas: 2}
