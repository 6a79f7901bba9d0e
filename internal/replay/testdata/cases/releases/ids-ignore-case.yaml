# From 1.3.8, a node whose provider ID differs in letter case still belongs to its pool, and its VM is not removed.
#
#> reaches:
#>   - "scale-down: utilisation keeps a node"
#> dependsOn: [IDsIgnoreCase]
#> story: []
duration: 17m
autoscaler:
  release: 1.3.8
  provider: agentPool
kubernetes:
  providerIDs: {machine: 'azure:///A', node: 'azure:///a'}
pools:
  - {name: pool, max: 9, vms: 1}
workloads:
  - {name: app, replicas: 1, cpu: 3}
