apiVersion: v1
kind: ServiceAccount
metadata: {name: cluster-autoscaler}
---
apiVersion: v1
kind: Secret
metadata: {name: cluster-autoscaler-azure}
stringData: {ClientSecret: CANARY~secret.value, SubscriptionID: ca9a4711-1111-4222-8333-444455556666}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-autoscaler
spec:
  template:
    spec:
      containers:
        - name: proxy
          image: example.org/proxy:v1.30.0
          args: [--scan-interval=99s]
        - name: cluster-autoscaler
          image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.31.5
          command:
            - ./cluster-autoscaler
            - --v=3
            - --cloud-provider=azure
            - --nodes=3:100:livepool
            - --nodes
            - 0:5:batch
            - --scan-interval=20s
            - --balance-similar-node-groups
            - --cluster-name=CANARY-cluster
            - --user-agent=CANARY-token
          env:
            - {name: ARM_CLIENT_SECRET, value: CANARY~secret.value}
            - {name: ARM_TENANT_ID, valueFrom: {secretKeyRef: {name: cluster-autoscaler-azure, key: TenantID}}}
            - {name: AZURE_VMSS_CACHE_TTL, value: "30"}
            - {name: AZURE_VMSS_CACHE_TTL_IN_SECONDS, value: "45"}
