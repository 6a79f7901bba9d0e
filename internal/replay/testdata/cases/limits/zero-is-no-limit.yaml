# Up to 1.34, a maximum of 0 for cores or memory is no limit.
#
#> reaches:
#>   - "scale-up: a maximum of 0 for a total is no limit"
#> dependsOn: [TotalsFromNodes]
#> story:
#>   - 10s put 7
duration: 1m
autoscaler:
  release: 1.34.0
  flags: {cores-total: '0:0', memory-total: '0:0'}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 7}
