# From 1.30, start-up leaves the taint on a node whose group it does not know.
#
#> reaches:
#>   - "loop: start-up leaves a leftover taint"
#> dependsOn: [UntaintsOwnNodesOnly, scale-down-unneeded-time]
#> story:
#>   - 1m15s delete 1
#>   - 2m0s exit
#>   - 7m15s delete 1
duration: 12m
autoscaler:
  release: 1.31.5
  flags: {scale-down-delay-after-add: 0s, scale-down-unneeded-time: 1m}
  config: {vmssVmsCacheTTL: 30}
azure:
  client: instant
pools:
  - {name: pool, min: 1, max: 9, vms: 2}
workloads:
  - {name: app, replicas: 1, cpu: 3}
events:
  - {at: 2m, do: restart, samePod: true}
faults:
  - {api: deleteInstances, effect: fail, times: 1, after: 5s}
  - {api: listScaleSets, effect: missing, from: 2m, until: 2m1s}
