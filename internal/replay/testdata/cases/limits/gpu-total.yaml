# gpu-total caps a scale-up at the GPUs of that type.
#
#> reaches:
#>   - "scale-up: it goes up to a limit of the cluster"
#> dependsOn: [gpu-total]
#> story:
#>   - 10s put 2
duration: 1m
autoscaler:
  release: 1.31.5
  flags: {gpu-total: "nvidia:0:2"}
azure:
  client: instant
pools:
  - {max: 9, vmSize: Standard_NC6s_v3, labels: {accelerator: nvidia}}
workloads:
  - {replicas: 5, gpus: 1}
