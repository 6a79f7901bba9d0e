# Azure evicts six Spot VMs, and their Node objects stay behind, NotReady. That is more than 3 nodes
# and more than 45% of the cluster, so the autoscaler stops for every pool. The report gives the
# nodes that stay and Kubernetes 1.27, and speaks of 30%. The limits here are upstream's defaults.
# The sizes and the times are chosen.
version: 1
name: ghost-spot-nodes
about: The nodes of evicted Spot VMs stay NotReady, the cluster counts as unhealthy, and nothing scales.
source: https://github.com/Azure/AKS/issues/4420
duration: 1h

autoscaler:
  release: 1.27.8

kubernetes:
  ghostTime: 2h

pools:
  - {name: system, min: 2, max: 2}
  - {name: spot, min: 0, max: 20, vms: 8, spot: true}

workloads:
  - {name: batch, replicas: 8, cpu: 3, pools: [spot]}

events:
  - {name: eviction, at: 2m3s, do: evict, pool: spot, count: 6}

expect:
  violates: [pods-get-nodes]
  scores: {vmsLost.azure: 6}

variants:
  - name: higher-percentage
    about: It scales up as soon as the pods have left the dead nodes, five minutes after the eviction.
    set: {autoscaler.flags: {max-total-unready-percentage: 80}}
  - name: nodes-go
    set: {kubernetes.ghostTime: 0s}
  - name: four-evicted
    about: Four of ten is under the limit.
    set: {events.eviction.count: 4}
  - name: release-1.36.1
    set: {autoscaler.release: 1.36.1}
    expect: {violates: [pods-get-nodes]}
