# The guess for a size with GPUs has the GPU labels, so a pod that selects one grows the empty pool.
#
#> reaches:
#>   - "template: the provider gives it"
#> dependsOn: [GuessesGPULabels, enableLabelPredictionsOnTemplate]
#> story:
#>   - 10s put 1
duration: 1m
autoscaler:
  release: 1.32.2
azure:
  client: instant
pools:
  - {max: 3, vmSize: Standard_NC6s_v3, labels: {accelerator: nvidia}}
workloads:
  - {replicas: 1, gpus: 1, nodeSelector: {accelerator: nvidia}}
