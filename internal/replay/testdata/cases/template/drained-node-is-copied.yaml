# The last node serves as the template after its DaemonSet was evicted, so four pods seem to fit on a node that takes
# three.
#
#> reaches:
#>   - "template: a node that has gone gives it"
#> dependsOn: [daemonset-eviction-for-occupied-nodes]
#> story:
#>   - 10m15s a delete 1
#>   - 15m10s a put 3
duration: 16m
autoscaler:
  release: 1.31.5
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
