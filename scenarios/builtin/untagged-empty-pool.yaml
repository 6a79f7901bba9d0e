# With no node to copy, the autoscaler guesses a pool's nodes from the VM size and the scale set's tags.
# The report gives the empty GPU pool, a label that the guess lacks, and that one node added by hand
# ends it. Its label was the pool's name, which the provider has added since; the rest is chosen.
version: 1
name: untagged-empty-pool
about: An empty pool never grows for pods that select its label, since no tag tells the autoscaler of that label.
source: https://github.com/Azure/AKS/issues/2832
duration: 1h

autoscaler:
  release: 1.36.1

pools:
  - {name: system, min: 2, max: 2, vmSize: Standard_D4s_v3}
  - {name: gpu, min: 0, max: 4, vmSize: Standard_NC6s_v3, labels: {workload: training}}

workloads:
  - {name: training, replicas: 0, cpu: 4, gpus: 1, nodeSelector: {workload: training}}

events:
  - {name: demand, at: 63s, do: scale, replicas: 2}

expect:
  violates: [pods-get-nodes]

variants:
  - name: tagged
    set: {pools.gpu.tags: {k8s.io_cluster-autoscaler_node-template_label_workload: training}}
  - name: one-node-to-copy
    set: {pools.gpu.vms: 1}
  - name: managed
    about: AKS tells its autoscaler the labels of a pool.
    set: {autoscaler.release: aks-1.33}
