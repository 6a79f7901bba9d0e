# The keys of real nodes and pods.
duration: 1h
azure: {spotSharesQuota: true}
kubernetes: {wakeUps: merged}
pools:
  - name: gpu
    max: 3
    vmSize: Standard_NC12s_v3
    gpus: 1
    gpuTime: 2m
    price: 6.12
    zones: [1, 2]
    labels: {accelerator: nvidia}
    taints: [sku=gpu:NoSchedule]
    tags: {k8s.io_cluster-autoscaler_node-template_taint_sku: "gpu:NoSchedule"}
workloads:
  - name: train
    replicas: 2
    gpus: 1
    nodeSelector: {accelerator: nvidia}
    tolerations: [sku]
    zones: [1]
    onePerNode: true
    spreadZones: true
    priority: 1000
    safeToEvict: false
    localStorage: true
    disruptionBudget: {minAvailable: 50%}
  - {name: serve, replicas: 1, disruptionBudget: {maxUnavailable: 1}}
  - {name: logs, kind: DaemonSet, namespace: kube-system, cpu: 100m, tolerations: ["*"]}
