# least-waste takes the pool whose new nodes would be fullest, and then another for the rest.
#
#> reaches:
#>   - "scale-up: an expander scores the options"
#> story:
#>   - 13s small put 4
#>   - 13s large put 1
duration: 1m
autoscaler:
  release: 1.36.1
  flags: {expander: least-waste}
azure:
  client: instant
pools:
  - {name: small, max: 4, vms: 0, expanderPriority: 1}
  - {name: large, max: 9, vms: 0, cpu: 16, memory: 64Gi}
workloads:
  - {name: app, cpu: 3}
events:
  - {at: 3s, do: scale, replicas: 6}
