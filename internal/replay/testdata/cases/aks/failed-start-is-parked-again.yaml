# From 1.35.1 a VM that failed to start is parked again, and another is started, with no backoff.
#
#> reaches:
#>   - "vmss: an accepted start or deallocation fails"
#> dependsOn: [ReportsFailedStart]
#> story:
#>   - 10s start [2]
#>   - 2m0s deallocate [2]
#>   - 2m0s start [3]
autoscaler:
  release: aks-1.35
azure:
  client: instant
duration: 10m
pools:
  - {name: pool, min: 1, max: 20, vms: 2, deallocatedVMs: 2, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 3, cpu: 3}
faults:
  - {api: start, effect: fail, after: 20s, times: 1}
