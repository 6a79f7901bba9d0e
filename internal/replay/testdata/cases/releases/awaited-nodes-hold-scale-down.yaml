# In 1.19, nothing is scaled down while a pod waits for an upcoming node.
#
#> reaches:
#>   - "scale-up: pods fit on upcoming nodes"
#>   - "scale-down: a cool-down holds it back"
#> dependsOn: [AwaitedNodesHoldScaleDown, scale-down-delay-after-add]
#> story:
#>   - 9m40s a put 2
#>   - 11m40s b delete 1
duration: 13m
autoscaler:
  release: 1.19.1
  provider: clusterAPI
  flags: {scale-down-delay-after-add: 0s}
azure:
  client: instant
pools:
  - {name: a, min: 1, max: 9, vms: 1}
  - {name: b, min: 1, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3, pools: [a]}
events:
  - {at: 9m33s, do: scale, replicas: 2}
