# Memory and pod slots limit what a new node takes, as CPU does.
#
#> reaches:
#>   - "scale-up: a group is increased"
#> story:
#>   - 10s a put 3
#>   - 10s b put 4
duration: 1m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 1, maxPods: 10}
workloads:
  - {name: m, replicas: 6, memory: 7Gi, pools: [a]}
  - {name: s, replicas: 35, pools: [b]}
