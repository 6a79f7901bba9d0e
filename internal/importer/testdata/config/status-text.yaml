apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster-autoscaler-status
data:
  status: |
    Cluster-autoscaler status at 2024-11-01 14:35:40 +0000 UTC:
    Cluster-wide:
      Health:      Healthy (ready=7 unready=0 notStarted=0 longNotStarted=0 registered=7 longUnregistered=0)
    NodeGroups:
      Name:        aks-gpupool-29545764-vmss
      Health:      Healthy (ready=7 unready=0 (resourceUnready=0) notStarted=0 longNotStarted=0 registered=7 longUnregistered=0 cloudProviderTarget=7 (minSize=1, maxSize=25))
