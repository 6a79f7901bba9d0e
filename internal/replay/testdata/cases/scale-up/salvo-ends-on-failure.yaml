# A salvo ends when an increase fails.
#
#> reaches:
#>   - "scale-up: IncreaseSize fails"
#>   - "scale-up: it ends with pods left over"
#> dependsOn: [frequent-loops-enabled]
#> story:
#>   - 10s small put 4
#>   - 10s small backoff to 5m10s
#>   - 20s large put 2
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {expander: priority, frequent-loops-enabled: false, salvo-scale-up: true}
azure:
  client: instant
pools:
  - {name: small, max: 4, vms: 0, expanderPriority: 1}
  - {name: large, max: 9, vms: 0, cpu: 16, memory: 64Gi}
workloads:
  - {name: app, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 6}
faults:
  - {api: setCapacity, effect: reject, pool: small}
