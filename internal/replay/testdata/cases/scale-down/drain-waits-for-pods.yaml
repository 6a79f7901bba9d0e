# A drain waits for its pods to go, for at most max-graceful-termination-sec.
#
#> reaches:
#>   - "scale-down: a drain waits for pods to go"
#> dependsOn: [max-graceful-termination-sec]
#> story:
#>   - 11m0s delete 1
duration: 12m
autoscaler:
  release: 1.28.6
  flags: {max-graceful-termination-sec: 42}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 2}
workloads:
  - {name: a, replicas: 2, cpu: 2}
  - {name: b, replicas: 1, cpu: 1, terminationTime: 1h}
events:
  - {at: 3s, do: scale, workload: a, replicas: 1}
