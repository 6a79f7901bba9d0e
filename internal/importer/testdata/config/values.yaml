cloudProvider: azure
image:
  tag: v1.35.2
azureClientID: ca9a4711-aaaa-4bbb-8ccc-ddddeeeeffff
azureClientSecret: CANARY~secret.value
azureVMType: vmss
azureEnableForceDelete: true
azureEnableVMSSEtag: true
autoscalingGroups:
  - {name: regular, minSize: 2, maxSize: 20}
  - {name: spot-a, minSize: "0", maxSize: 50}
expanderPriorities: |-
  10:
    - .*
  50:
    - spot-.*
extraEnv:
  AZURE_STRICT_CACHE_UPDATES: "true"
extraArgs:
  v: "4"
  expander: priority
  enforce-node-group-min-size:
  scale-down-unneeded-time_1: 5m
