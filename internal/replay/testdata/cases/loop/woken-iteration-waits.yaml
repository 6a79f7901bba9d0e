# An iteration that a pod wakes still waits for the last one to end.
#
#> reaches:
#>   - "loop: an unschedulable pod wakes it"
#> dependsOn: [frequent-loops-enabled]
#> story:
#>   - 20s put 2
duration: 1m
autoscaler:
  release: 1.36.1
  loopTime: 5s
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 16s, do: scale, replicas: 2}
