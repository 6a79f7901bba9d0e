# A template drops a taint that status-taint names, so a pod that does not tolerate it gets a node.
#
#> reaches:
#>   - "template: the provider gives it"
#> dependsOn: [status-taint]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.31.5
  flags: {status-taint: team}
azure:
  client: instant
pools:
  - {max: 1, taints: ["team=a:NoSchedule"], tags: {k8s.io_cluster-autoscaler_node-template_taint_team: "a:NoSchedule"}}
workloads:
  - {replicas: 1, cpu: 1}
