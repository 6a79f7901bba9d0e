# The guess for a pool of two zones is in one of them, which a pod that takes either accepts.
#
#> reaches:
#>   - "template: the provider gives it"
#> dependsOn: [GuessesOneZone]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.31.5
azure:
  client: instant
pools:
  - {max: 3, zones: [1, 2]}
workloads:
  - {replicas: 1, cpu: 1, zones: [1, 2]}
