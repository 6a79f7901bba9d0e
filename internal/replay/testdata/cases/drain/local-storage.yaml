# A pod with local storage keeps its node.
#
#> reaches:
#>   - "scale-down: a pod blocks a drain"
#> dependsOn: [skip-nodes-with-local-storage]
#> story: []
duration: 12m
autoscaler:
  release: 1.31.5
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 1}
  - {name: b, min: 1, max: 1}
workloads:
  - {replicas: 1, localStorage: true}
