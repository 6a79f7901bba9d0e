# From 1.35, an upgrade whose surge passes the quota goes on with one VM. Its VM then fills the quota.
#
#> reaches:
#>   - "upgrade: a refused surge falls back to one VM"
#> dependsOn: [SurgeFallsBackToOne]
#> story:
#>   - 2m13s put 6
#>   - 2m13s backoff to 7m13s
autoscaler:
  release: aks-1.35
azure:
  client: instant
  quotaCores: 20
duration: 3m
pools:
  - {name: pool, min: 1, max: 20, vms: 4}
workloads:
  - {name: web, replicas: 4, cpu: 3}
events:
  - {at: 3s, do: upgrade, surge: 2}
  - {at: 2m3s, do: scale, replicas: 5}
