# least-waste still ranks the options when their memory does not fit 64 bits.
#
#> reaches:
#>   - "scale-up: an expander scores the options"
#> story:
#>   - 10s b put 1
duration: 15s
autoscaler:
  release: 1.27.8
  flags: {expander: least-waste, max-nodes-per-scaleup: 0}
azure:
  client: instant
pools:
  - {name: a, max: 1, vms: 0, memory: 64Ti}
  - {name: b, max: 1, vms: 0}
workloads:
  - {name: app, replicas: 262144, cpu: 3, memory: 1Gi}
