# From 1.32.0 a node with the new GPU label counts as on its way until it has its GPUs, so none is bought twice.
#
#> reaches:
#>   - "state: a node has not started yet"
#> dependsOn: [NewGPULabel]
#> story:
#>   - 10s put 1
duration: 6m
autoscaler:
  release: 1.32.0
azure:
  client: instant
pools:
  - {max: 3, vmSize: Standard_NC6s_v3, gpuTime: 3m, labels: {kubernetes.azure.com/accelerator: nvidia}}
workloads:
  - {replicas: 1, gpus: 1}
