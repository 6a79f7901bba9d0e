apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: scaler, namespace: kube-system}
spec:
  chart: {spec: {chart: cluster-autoscaler}}
  valuesFrom: [{kind: ConfigMap, name: base}]
  values:
    extraArgs: {scan-interval: 30s}
    extraEnvConfigMaps:
      AZURE_VMSS_CACHE_TTL: {name: base, key: ttl}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: base, namespace: kube-system}
data:
  ttl: "45"
  values.yaml: |
    image: {tag: v1.31.5}
    autoscalingGroups: [{name: workers, minSize: 2, maxSize: 20}]
    extraArgs: {scan-interval: 99s}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: metrics}
spec:
  chart: {spec: {chart: metrics-server}}
  values: {extraArgs: {scan-interval: 7s}}
