# Pods younger than new-pod-scale-up-delay ask for no node.
#
#> reaches:
#>   - "scale-up: pods wait for new-pod-scale-up-delay"
#> dependsOn: [new-pod-scale-up-delay]
#> story:
#>   - 40s put 7
duration: 1m
autoscaler:
  release: 1.28.6
  flags: {new-pod-scale-up-delay: 30s}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 7}
