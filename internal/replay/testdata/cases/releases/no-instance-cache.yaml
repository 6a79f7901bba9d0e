# In 1.3, each iteration lists the instances, so a VM's time as unregistered starts at once.
#
#> reaches:
#>   - "repair: long-unregistered VMs are deleted"
#> dependsOn: [NoInstanceCache]
#> story:
#>   - 15m40s delete 1
#>   - 16m40s put 1
duration: 17m
autoscaler:
  release: 1.3.5
  provider: agentPool
azure:
  client: instant
kubernetes:
  registerTime: 1h
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 33s, do: setCapacity, capacity: 2}
