# A node with GPUs is judged by those alone.
#
#> reaches:
#>   - "scale-down: a node is drained"
#> dependsOn: [scale-down-gpu-utilization-threshold]
#> story:
#>   - 10m15s a delete 1
duration: 12m
autoscaler:
  release: 1.31.5
  flags: {scale-down-gpu-utilization-threshold: 0.6}
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 1, gpus: 2}
  - {name: b, min: 1, max: 1, gpus: 2}
workloads:
  - {replicas: 1, gpus: 1, cpu: 3}
