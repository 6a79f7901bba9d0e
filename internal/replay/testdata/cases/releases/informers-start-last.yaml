# From 1.29 the informers start after the provider, so a cut that begins while that reads Azure leaves them empty.
#
#> reaches:
#>   - "process: start-up waits for the informers"
#> dependsOn: [InformersStartLast]
#> story: []
duration: 5m
autoscaler:
  release: 1.36.1
  flags: {leader-elect: false}
azure:
  callTime: 2s
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 2, cpu: 3}
faults:
  - {api: kubernetes, effect: refuse, from: 3s}
