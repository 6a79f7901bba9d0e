# From 1.33.0 it does so only until it is old enough. The node is then found at its next recheck.
#
#> reaches:
#>   - "scale-down: a pod blocks a drain"
#> dependsOn: [SystemPodsAge, blocking-system-pod-distruption-timeout]
#> story:
#>   - 15m15s a delete 1
duration: 17m
autoscaler:
  release: 1.33.0
  flags: {blocking-system-pod-distruption-timeout: 3m}
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 1}
  - {name: b, min: 1, max: 1}
workloads:
  - {namespace: kube-system}
events:
  - {at: 0s, do: scale, replicas: 1}
