# A node that has not started and its placeholder count as one against the lower end of cores-total.
#
#> reaches:
#>   - "state: a node has not started yet"
#>   - "scale-down: min keeps an unneeded node"
#> dependsOn: [cores-total, scale-down-delay-after-add, scale-down-unneeded-time]
#> story:
#>   - 10s a put 2
#>   - 3m25s b delete 1
duration: 3m29s
autoscaler:
  release: 1.28.6
  flags: {cores-total: '12:100', scale-down-delay-after-add: 0s, scale-down-unneeded-time: 3m}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3, pools: [a]}
events:
  - {at: 2m13s, do: notReady, pool: a, count: 1}
