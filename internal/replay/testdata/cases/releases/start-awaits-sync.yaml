# From 1.33, start-up waits for the informers, and so never takes all VMs for unregistered.
#
#> reaches:
#>   - "process: start-up waits for the informers"
#> dependsOn: [StartAwaitsSync, leader-elect]
#> story: []
duration: 20m
autoscaler:
  release: 1.36.1
  flags: {leader-elect: false}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3}
faults:
  - {api: kubernetes, effect: refuse}
