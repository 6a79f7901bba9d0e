# Release 1.31.2 has Standard_D4as_v6 in its table of sizes, and so can grow an empty pool of them.
#
#> reaches:
#>   - "template: the provider gives it"
#> dependsOn: [KnowsSizes2]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.31.2
azure:
  client: instant
pools:
  - {max: 3, vmSize: Standard_D4as_v6}
workloads:
  - {replicas: 1, cpu: 1}
