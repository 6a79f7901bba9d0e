# No iteration acts on frozen informers, so a VM whose node registers in an outage is not deleted.
#
#> reaches:
#>   - "loop: it ends as the API server is out of reach"
#> dependsOn: [ChecksAPIServer]
#> story:
#>   - 10s put 2
autoscaler:
  release: aks-1.33
  flags: {leader-elect: false}
  livenessProbe: false
azure:
  client: instant
duration: 20m
pools:
  - {name: pool, min: 1, max: 20, vms: 1}
workloads:
  - {name: web, replicas: 2, cpu: 3}
faults:
  - {api: kubernetes, effect: refuse, from: 30s}
