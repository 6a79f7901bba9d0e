# In 1.3, a renewal of the lease is never cancelled, so it outlasts a cut of 30 seconds.
#
#> reaches:
#>   - "lease: a renewal follows a cut of the link"
#> dependsOn: [EarlyClientGo]
#> story: []
duration: 3m
autoscaler:
  release: 1.3.5
  provider: agentPool
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
faults:
  - {api: kubernetes, effect: drop, from: 1m, until: 90s}
