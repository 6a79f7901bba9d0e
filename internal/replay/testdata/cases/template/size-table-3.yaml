# Release 1.32.5 has Standard_L8s_v4 in its table of sizes, and so can grow an empty pool of them.
#
#> reaches:
#>   - "template: the provider gives it"
#> dependsOn: [KnowsSizes3]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.32.5
azure:
  client: instant
pools:
  - {max: 3, vmSize: Standard_L8s_v4}
workloads:
  - {replicas: 1, cpu: 1}
