# Up to 1.34, one group without a template fails every scale-up.
#
#> reaches:
#>   - "machines: a group has no template"
#> dependsOn: [TotalsFromNodes]
#> story: []
duration: 1m
autoscaler:
  release: 1.34.0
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
