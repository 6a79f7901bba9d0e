# The estimate packs large pods first, and the small ones fill the gaps.
#
#> reaches:
#>   - "scale-up: an estimate packs pods of several workloads"
#> story:
#>   - 10s put 5
duration: 1m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: full, replicas: 1, cpu: 4}
  - {name: small, replicas: 4, cpu: 1}
  - {name: large, replicas: 4, cpu: 3}
