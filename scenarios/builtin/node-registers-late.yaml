# No provider can prevent this. The main loop deletes a VM that has no node, with no taint and no
# drain, and the node registers before the call lands. A provider does not see nodes.
version: 1
name: node-registers-late
about: A node registers just as its VM is deleted for having none, and goes with a pod on it.
duration: 20m

autoscaler:
  release: 1.36.1
  patches: [guarded]

azure:
  callTime: 2s
  createTime: 15m

kubernetes:
  registerTime: 8s

pools:
  - {name: workers, max: 1, vms: 0}

workloads:
  - {name: web, replicas: 1, cpu: 3}

expect:
  violates: [no-undrained-loss]
  scores: {vmsLost.autoscaler: 1}

variants:
  - {name: in-time, set: {azure.createTime: 14m}}
