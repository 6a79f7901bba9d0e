# From 1.32.3 an empty node that is planned to go no longer counts for the spread, so a pod may move past its zone.
#
#> reaches:
#>   - "scale-down: a node is drained"
#> dependsOn: [UnneededNodeLeavesZone]
#> story:
#>   - 7m15s c delete 1
duration: 7m16s
autoscaler:
  release: 1.33.5
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 0, zones: [1], taints: ["team=a:NoSchedule"]}
  - {name: c, max: 3, vms: 1, zones: [2], tags: {k8s.io_cluster-autoscaler_node-template_autoscaling-options_scaledownunneededtime: 2m}}
  - {name: b, min: 1, max: 1, zones: [2]}
workloads:
  - {name: app, replicas: 2, cpu: 100m, spreadZones: true}
events:
  - {at: 0s, do: setCapacity, pool: a, capacity: 1}
