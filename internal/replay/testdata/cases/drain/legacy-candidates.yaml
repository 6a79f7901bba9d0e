# The legacy logic looks at only so many nodes with pods. Here the one that it takes has longer to wait than the
# other.
#
#> reaches:
#>   - "scale-down: the unneeded set grows as fast as it may"
#> dependsOn: [scale-down-non-empty-candidates-count]
#> story: []
duration: 12m
autoscaler:
  release: 1.27.8
  flags: {scale-down-non-empty-candidates-count: 1}
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 1, tags: {k8s.io_cluster-autoscaler_node-template_autoscaling-options_scaledownunneededtime: 1h}}
  - {name: c, max: 3, vms: 1}
  - {name: b, min: 1, max: 1}
workloads:
  - {name: x, replicas: 1, pools: [a, b]}
  - {name: y, replicas: 1, pools: [c, b]}
