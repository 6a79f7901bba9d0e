version: 1
duration: 1h
autoscaler: {release: 1.19.1, provider: clusterAPI}
kubernetes:
  providerIDs: {machine: "azure:////a", node: "azure:///a", newNode: "azure:///A"}
  mesh:
    injection: false
    apiAddress: 10.96.0.1
    apiOutside: false
    sidecars: [{name: podAutoscaler, includeOutboundIPRanges: [10.244.0.0/16]}]
pools:
  - {name: md-0, max: 3, capacityAnnotations: true}
workloads:
  - {name: web, podAutoscaler: main, load: [{at: 0s, requests: 70}, {at: 1m, requests: 0}]}
faults:
  - {api: kubernetes, effect: refuse, client: podAutoscaler}
