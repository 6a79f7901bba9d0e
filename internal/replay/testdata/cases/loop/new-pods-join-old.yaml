# New pods need not age first if older ones still wait for nodes: any of them may be the one that is left over.
#
#> reaches:
#>   - "scale-up: pods fit on upcoming nodes"
#> dependsOn: [frequent-loops-enabled]
#> story:
#>   - 25s put 4
#>   - 1m1s put 6
duration: 2m
autoscaler:
  release: 1.36.1
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 15s, do: scale, replicas: 4}
  - {at: 1m1s, do: scale, replicas: 6}
