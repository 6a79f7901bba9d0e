# DaemonSets count towards a node's utilization. Where they alone pass the threshold, no node ever goes.
# The report gives that, and the flag that ends it. The sizes and times are chosen.
version: 1
name: daemonsets-hold-nodes
about: Nodes that run nothing but DaemonSets stay for good, as those request over half of each.
source: https://github.com/Azure/AKS/issues/3399
duration: 1h

autoscaler:
  release: 1.33.5

pools:
  - {name: workers, min: 1, max: 10, vms: 6, vmSize: Standard_D2s_v3, cpu: 1900m}

workloads:
  - {name: agents, kind: DaemonSet, cpu: 1}
  - {name: web, replicas: 6, cpu: 800m}

events:
  - {name: lull, at: 1m, do: scale, workload: web, replicas: 1}

expect:
  violates: []
  scores: {vmHours: 6}

variants:
  - name: daemonsets-ignored
    set: {autoscaler.flags.ignore-daemonsets-utilization: true}
    expect: {violates: [], scores: {vmHours: 2.01}}
  - name: smaller-daemonsets
    set: {workloads.agents.cpu: 500m}
    expect: {violates: [], scores: {vmHours: 2.01}}
