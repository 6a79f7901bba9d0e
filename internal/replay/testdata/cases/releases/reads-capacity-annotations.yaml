# From 1.26, Cluster API makes a template from capacity annotations, so an empty pool can grow.
#
#> reaches:
#>   - "template: the provider gives it"
#> dependsOn: [ReadsCapacityAnnotations]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.36.1
  provider: clusterAPI
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 0, capacityAnnotations: true}
workloads:
  - {name: app, replicas: 1, cpu: 3}
