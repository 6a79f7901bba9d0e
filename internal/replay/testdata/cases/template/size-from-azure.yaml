# With enableDynamicInstanceList the provider asks Azure about a size that its table lacks.
#
#> reaches:
#>   - "template: the provider gives it"
#> dependsOn: [enableDynamicInstanceList]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.32.0
  config: {enableDynamicInstanceList: true}
azure:
  client: instant
pools:
  - {max: 3, vmSize: Standard_D4as_v7}
workloads:
  - {replicas: 1, cpu: 1}
