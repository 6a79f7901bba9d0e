# Up to 1.19, start-up leaves the taint on a node that is not ready.
#
#> reaches:
#>   - "loop: start-up leaves a leftover taint"
#> dependsOn:
#>   - UntaintsReadyNodesOnly
#>   - scale-down-delay-after-add
#>   - scale-down-delay-after-failure
#>   - scale-down-unneeded-time
#>   - scale-down-unready-time
#> story:
#>   - 4m1s exit
#>   - 7m11s delete 1
duration: 12m
autoscaler:
  release: 1.19.1
  provider: clusterAPI
  flags:
    scale-down-delay-after-add: 0s
    scale-down-delay-after-failure: 0s
    scale-down-unneeded-time: 1m
    scale-down-unready-time: 1m
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 2}
workloads:
  - {name: a, replicas: 2, cpu: 2}
  - {name: b, replicas: 1, cpu: 1, terminationTime: 3m30s}
events:
  - {at: 3s, do: scale, workload: a, replicas: 1}
  - {at: 4m, do: notReady, ids: [1]}
  - {at: 4m1s, do: restart, samePod: true}
