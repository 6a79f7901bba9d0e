# Without parallel-drain, max-empty-bulk-delete limits the empty nodes of one iteration.
#
#> reaches:
#>   - "scale-down: the legacy logic takes the empty nodes"
#> dependsOn: [max-empty-bulk-delete]
#> story:
#>   - 10m15s delete 1 ×3
#>   - 10m25s delete 1
duration: 12m
autoscaler:
  release: 1.27.8
  flags: {max-empty-bulk-delete: 3}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 5}
workloads:
  - {name: app, replicas: 1, cpu: 3}
