# Without parallel-drain, a drain leaves the timers of other pools alone.
#
#> reaches:
#>   - "scale-down: the legacy logic drains one node"
#> story:
#>   - 10m15s a delete 1
#>   - 10m25s b delete 1
duration: 11m
autoscaler:
  release: 1.27.8
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 2}
  - {name: b, max: 9, vms: 2}
workloads:
  - {name: x, replicas: 8, cpu: 900m, pools: [a]}
  - {name: "y", replicas: 8, cpu: 900m, pools: [b]}
events:
  - {at: 3s, do: scale, workload: x, replicas: 2}
  - {at: 3s, do: scale, workload: "y", replicas: 2}
