# With scale-down-delay-type-local, a failed drain starts no cool-down.
#
#> reaches:
#>   - "scale-down: an eviction fails"
#>   - "scale-down: a deletion fails and the taint comes off"
#> dependsOn: [max-pod-eviction-time, scale-down-unneeded-time]
#> story:
#>   - 2m35s delete 1
duration: 7m
autoscaler:
  release: 1.31.5
  flags:
    leader-elect: false
    max-pod-eviction-time: 10s
    scale-down-delay-type-local: true
    scale-down-unneeded-time: 1m
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 8, cpu: 900m}
events:
  - {at: 3s, do: scale, replicas: 2}
faults:
  - {api: kubernetes, effect: refuse, from: 74s, until: 76s}
