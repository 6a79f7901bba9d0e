# One pod that is two seconds old is enough for a scale-up, which takes in the newer pod too.
#
#> reaches:
#>   - "scale-up: an estimate packs pods of several workloads"
#> story:
#>   - 10s put 2
duration: 1m
autoscaler:
  release: 1.28.6
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 0}
workloads:
  - {name: small, cpu: 1}
  - {name: large, cpu: 3}
events:
  - {at: 3s, do: scale, workload: small, replicas: 1}
  - {at: 9s, do: scale, workload: large, replicas: 1}
