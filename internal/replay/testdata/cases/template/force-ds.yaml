# With force-ds the template has the evicted DaemonSet all the same.
#
#> reaches:
#>   - "template: a node that has gone gives it"
#> dependsOn: [force-ds]
#> story:
#>   - 10m15s a delete 1
#>   - 15m10s a put 4
duration: 16m
autoscaler:
  release: 1.31.5
  flags: {force-ds: true}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, min: 1, max: 1}
workloads:
  - {name: app, replicas: 1, cpu: 100m, safeToEvict: true, pools: [a, b]}
  - {name: logs, kind: DaemonSet, cpu: 1, pools: [a]}
  - {name: big, cpu: 1, pools: [a]}
events:
  - {at: 15m, do: scale, workload: big, replicas: 12}
