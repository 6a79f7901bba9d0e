# Without parallel-drain, a drain makes the pool's other nodes wait their whole time again.
#
#> reaches:
#>   - "scale-down: the legacy logic drains one node"
#> dependsOn: [parallel-drain]
#> story:
#>   - 10m15s delete 1
duration: 13m
autoscaler:
  release: 1.28.6
  flags: {parallel-drain: false}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 4}
workloads:
  - {name: app, replicas: 16, cpu: 900m}
events:
  - {at: 3s, do: scale, replicas: 4}
