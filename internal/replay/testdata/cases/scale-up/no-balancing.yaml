# Without balancing, one of two like pools takes all the new nodes.
#
#> reaches:
#>   - "scale-up: there are several options, and balancing is off"
#> story:
#>   - 13s b put 9
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {expander: priority}
azure:
  client: instant
pools:
  - {name: a, max: 9, vms: 1}
  - {name: b, max: 9, vms: 3, expanderPriority: 1}
workloads:
  - {name: app, replicas: 4, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 10}
