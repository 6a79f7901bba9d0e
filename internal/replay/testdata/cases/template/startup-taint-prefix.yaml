# A template drops a taint that startup-taint-prefix names, so a pod that does not tolerate it gets a node.
#
#> reaches:
#>   - "template: the provider gives it"
#> dependsOn: [startup-taint-prefix]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {startup-taint-prefix: te}
azure:
  client: instant
pools:
  - {max: 1, taints: ["team=a:NoSchedule"], tags: {k8s.io_cluster-autoscaler_node-template_taint_team: "a:NoSchedule"}}
workloads:
  - {replicas: 1, cpu: 1}
