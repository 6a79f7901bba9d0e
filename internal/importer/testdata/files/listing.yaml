apiVersion: v1
kind: List
items:
- &node
  kind: Node
  metadata:
    name: user0
    labels: &user
      agentpool: user
      kubernetes.azure.com/cluster: MC_shop
      kubernetes.azure.com/kubelet-identity-client-id: ca9a4711-aaaa-4bbb-8ccc-ddddeeeeffff
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: Standard_D4s_v5
      topology.kubernetes.io/zone: eastus-1
  spec:
    providerID: azure:///subscriptions/ca9a4711-1111-4222-8333-444455556666/resourceGroups/mc_shop/providers/Microsoft.Compute/virtualMachineScaleSets/aks-user-1-vmss/virtualMachines/0
  status: &healthy
    allocatable: {cpu: 3860m, memory: 12Gi, pods: "30"}
    conditions: [{type: Ready, status: "True"}]
    nodeInfo: {kubeletVersion: v1.33.2}
- <<: *node
  metadata: {name: user1, labels: {<<: *user, topology.kubernetes.io/zone: eastus-2}}
- kind: Node
  metadata: {name: data0, labels: {<<: *user, agentpool: data, team: data}}
  spec:
    providerID: azure:///subscriptions/x/resourceGroups/mc_shop/providers/Microsoft.Compute/virtualMachineScaleSets/aks-data-1-vmss/virtualMachines/0
    taints: [{key: team, value: data, effect: NoSchedule}, {key: DeletionCandidateOfClusterAutoscaler, value: "1", effect: PreferNoSchedule}]
  status: *healthy
- {kind: Node, metadata: {name: virtual-node}}
- &web
  kind: Pod
  metadata: &ofWeb
    name: web-5d8f7-a
    namespace: shop
    labels: {app: web, pod-template-hash: 5d8f7}
    ownerReferences: [{kind: ReplicaSet, name: web-5d8f7, controller: true}]
  spec:
    nodeName: user0
    nodeSelector: {kubernetes.io/os: linux}
    initContainers:
    - {name: proxy, restartPolicy: Always, resources: {requests: {cpu: 100m}}}
    - {name: migrate, resources: {requests: {memory: 2Gi}}}
    containers:
    - {name: web, env: [{name: PASSWORD, value: CANARY~secret.value}], resources: {requests: {cpu: 500m, memory: 1Gi}}}
    topologySpreadConstraints:
    - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
- {<<: *web, metadata: {<<: *ofWeb, name: web-5d8f7-b}}
- {<<: *web, metadata: {<<: *ofWeb, name: web-5d8f7-evicted}, status: {phase: Failed}}
- kind: Pod
  metadata:
    name: db-0
    labels: {app: db}
    annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
    ownerReferences: [{kind: StatefulSet, name: db, controller: true}]
  spec:
    nodeName: data0
    priority: 100
    terminationGracePeriodSeconds: 120
    nodeSelector: {team: data}
    tolerations: [{key: team, value: data}]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [eastus-1]}]}]
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]
    volumes: [{name: disk, persistentVolumeClaim: {claimName: db}}, {name: tmp, emptyDir: {}}]
    containers: [{name: db, resources: {limits: {cpu: "2"}}}]
- kind: Pod
  metadata: {name: debug}
  spec:
    tolerations: [{key: team, value: other}]
    containers: [{name: sh}]
- kind: Pod
  metadata: {name: agent-x, namespace: kube-system, ownerReferences: [{kind: DaemonSet, name: agent, controller: true}]}
  spec:
    nodeName: user0
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [user0]}]}]
    tolerations: [{operator: Exists}]
    containers: [{name: agent, resources: {requests: {cpu: 50m}}}]
- kind: DaemonSet
  metadata: {name: agent, namespace: kube-system}
  spec: {template: {spec: {containers: [{name: agent}]}}}
- kind: DaemonSet
  metadata: {name: agent-windows, namespace: kube-system}
  spec: {template: {spec: {nodeSelector: {kubernetes.io/os: windows}, containers: [{name: agent}]}}}
- kind: PodDisruptionBudget
  metadata: {name: web, namespace: shop}
  spec: {minAvailable: 50%, selector: {matchExpressions: [{key: app, operator: In, values: [web, db]}]}}
