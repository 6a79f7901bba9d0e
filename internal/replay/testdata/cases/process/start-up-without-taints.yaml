# Start-up sends no request for a node without a taint, so a broken link does not hold it up.
#
#> reaches:
#>   - "loop: start-up passes over a node without a taint"
#> dependsOn: [leader-elect]
#> story:
#>   - 10s put 7
duration: 1m
autoscaler:
  release: 1.28.6
  flags: {leader-elect: false}
azure:
  client: instant
pools:
  - {name: pool, max: 20, vms: 2}
workloads:
  - {name: app, replicas: 2, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 7}
faults:
  - {api: kubernetes, effect: reset, from: 5s}
