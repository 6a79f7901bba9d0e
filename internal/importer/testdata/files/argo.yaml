apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: scaler, namespace: argocd}
spec:
  source:
    chart: cluster-autoscaler
    helm:
      values: |
        cloudProvider: azure
        azureClientSecret: CANARY~secret.value
        image: {tag: v1.31.5}
        autoscalingGroups:
          - {name: workers, minSize: 2, maxSize: 5}
        customArgs: [--scan-interval=30s]
      parameters:
        - {name: "autoscalingGroups[0].maxSize", value: "20"}
        - {name: extraEnv.AZURE_VMSS_CACHE_TTL, value: "45"}
