autoDiscovery: {clusterName: CANARY-cluster}
image: {tag: 1.30}
extraArgs: {"v": 4, "scan-interval": "30s"}
