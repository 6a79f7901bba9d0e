version: 1
about: >
  A cluster with what real ones have: machine sizes, zones, Spot, GPUs, taints, DaemonSets,
  disruption budgets, priorities and pods that keep apart.
duration: 1h
pools:
  - {name: system, min: 2, max: 4, vms: 2, vmSize: Standard_D4s_v5, taints: [CriticalAddonsOnly=true:NoSchedule]}
  - {name: general, min: 3, max: 12, vms: 6, vmSize: Standard_D8s_v5, zones: [1, 2, 3], labels: {tier: web}}
  - {name: spot, min: 1, max: 8, vms: 3, vmSize: Standard_D8s_v5, spot: true, taints: [batch=true:NoSchedule]}
  - name: gpu
    max: 3
    vms: 1
    vmSize: Standard_NC6s_v3
    taints: [sku=gpu:NoSchedule]
    tags: {k8s.io_cluster-autoscaler_node-template_taint_sku: "gpu:NoSchedule"}
workloads:
  - name: dns
    namespace: kube-system
    replicas: 2
    cpu: 200m
    pools: [system]
    tolerations: [CriticalAddonsOnly]
    onePerNode: true
    disruptionBudget: {minAvailable: 1}
  - name: web
    replicas: 12
    cpu: 2
    memory: 4Gi
    nodeSelector: {tier: web}
    spreadZones: true
    priority: 1000
    terminationTime: 30s
    disruptionBudget: {maxUnavailable: 1}
  - {name: cache, replicas: 2, cpu: 1, memory: 8Gi, nodeSelector: {tier: web}, onePerNode: true, localStorage: true}
  - {name: batch, replicas: 5, cpu: 3, pools: [spot], tolerations: [batch]}
  - {name: train, replicas: 1, cpu: 4, gpus: 1, tolerations: [sku], safeToEvict: false}
  - {name: logs, kind: DaemonSet, namespace: kube-system, cpu: 100m, tolerations: ["*"]}
