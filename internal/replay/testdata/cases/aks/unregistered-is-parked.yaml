# From 1.35 a VM that never registers is parked, not deleted.
#
#> reaches: []
#> dependsOn: [ParksUnregistered]
#> story: []
autoscaler:
  release: aks-1.35
azure:
  client: instant
duration: 16m
pools:
  - {name: pool, min: 1, max: 20, vms: 1, scaleDownMode: Deallocate}
workloads:
  - {name: web, replicas: 2, cpu: 3}
faults:
  - {api: setCapacity, effect: neverRegister, times: 1}
