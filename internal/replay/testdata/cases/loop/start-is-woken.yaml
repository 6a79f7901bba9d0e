# Pods that were marked in the last 10 s wake a process that has just started, and several wake it twice.
#
#> reaches:
#>   - "loop: a burst of pods wakes it twice"
#> dependsOn: [frequent-loops-enabled]
#> story:
#>   - 1m3s exit
#>   - 1m3s put 3
duration: 2m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 1m, do: scale, replicas: 3}
  - {at: 1m3s, do: restart, samePod: true}
