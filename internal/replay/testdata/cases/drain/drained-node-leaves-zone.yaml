# In some releases the last node of a zone does not count for the spread in its own drain. So it goes, and its pod,
# which the real scheduler keeps from the other zone, gets a new one.
#
#> reaches:
#>   - "scale-down: a node is drained"
#> dependsOn: [DrainedNodeLeavesZone]
#> story:
#>   - 10m15s a delete 1
#>   - 10m20s a put 1
duration: 10m20s
autoscaler:
  release: 1.32.3
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 1, zones: [1]}
  - {name: b, min: 1, max: 1, zones: [2]}
workloads:
  - {replicas: 2, cpu: 100m, spreadZones: true}
