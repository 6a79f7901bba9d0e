# From 1.29.0 the plan passes over the budget of a pod that is safe to evict. Its drain takes the one slot and fails,
# so the other node goes late.
#
#> reaches:
#>   - "scale-down: a budget makes a drain fail"
#> dependsOn: [SafeToEvictSkipsBudget]
#> story:
#>   - 12m25s c delete 1
duration: 14m
autoscaler:
  release: 1.31.5
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 1}
  - {name: c, max: 3, vms: 1, tags: {k8s.io_cluster-autoscaler_node-template_autoscaling-options_scaledownunneededtime: 11m}}
  - {name: b, min: 1, max: 1}
workloads:
  - {name: safe, replicas: 1, safeToEvict: true, disruptionBudget: {maxUnavailable: 0}, pools: [a, b]}
  - {name: app, replicas: 1, pools: [c, b]}
