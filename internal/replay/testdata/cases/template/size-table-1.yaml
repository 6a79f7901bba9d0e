# Release 1.31.0 has Standard_NC40ads_H100_v5 in its table of sizes, and so can grow an empty pool of them.
#
#> reaches:
#>   - "template: the provider gives it"
#> dependsOn: [KnowsSizes1]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.31.0
azure:
  client: instant
pools:
  - {max: 3, vmSize: Standard_NC40ads_H100_v5}
workloads:
  - {replicas: 1, cpu: 1}
