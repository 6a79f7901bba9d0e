# A refused start is passed over, and what is left goes in a PUT that lacks the parked VMs.
#
#> reaches: []
#> dependsOn: [CanDeallocate]
#> story: []
autoscaler:
  release: aks-1.33
azure:
  client: instant
duration: 15s
pools:
  - {name: pool, min: 1, max: 20, vms: 2, deallocatedVMs: 3, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 4, cpu: 3}
faults:
  - {api: start, effect: reject, times: 2}
