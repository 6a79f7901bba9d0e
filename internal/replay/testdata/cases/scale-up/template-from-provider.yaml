# The provider's template holds a system pod, so only three pods of one core fit on four cores.
#
#> reaches:
#>   - "template: the provider gives it"
#> story:
#>   - 10s put 4
duration: 1m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 0}
workloads:
  - {name: app, replicas: 12, cpu: 1}
