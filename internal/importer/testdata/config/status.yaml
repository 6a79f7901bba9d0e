apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster-autoscaler-status
data:
  status: |
    autoscalerStatus: Running
    clusterWide:
      health: {status: Healthy}
    nodeGroups:
    - name: aks-gpupool-29545764-vmss
      health: {status: Healthy, cloudProviderTarget: 7, minSize: 1, maxSize: 25}
