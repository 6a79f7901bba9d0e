# A template taken from a live node holds no system pod, so four pods of one core fit.
#
#> reaches:
#>   - "template: a node gives it"
#> story:
#>   - 10s put 4
duration: 1m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 16, cpu: 1}
