# In 1.3, a pool whose only node is not ready has no template, and cannot grow.
#
#> reaches:
#>   - "machines: a group has no template"
#> dependsOn: [ForgetsTemplates]
#> story: []
duration: 2m
autoscaler:
  release: 1.3.5
  provider: agentPool
azure:
  client: instant
kubernetes:
  tolerationTime: 0s
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3, pools: [a]}
events:
  - {at: 33s, do: notReady, pool: a, count: 1}
