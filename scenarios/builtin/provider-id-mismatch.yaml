# A Machine's provider ID has four slashes and its node's has three. The main loop compares whole
# IDs, so every working machine is unregistered. The provider compares only the last segments, so
# it finds the machine and deletes it. The pod slots are chosen so that 300 pods need six nodes.
version: 1
name: provider-id-mismatch
about: One slash too many in Cluster API's provider IDs gets working nodes deleted every 15 minutes.
source: https://github.com/kubernetes-sigs/cluster-api-provider-azure/issues/1279
duration: 80m

autoscaler:
  release: 1.19.1
  provider: clusterAPI

kubernetes:
  providerIDs:
    machine: azure:////subscriptions/0/resourceGroups/cluster
    node: azure:///subscriptions/0/resourceGroups/cluster

pools:
  - {name: md-0, min: 2, max: 6, vms: 2, maxPods: 50}

workloads:
  - {name: busybox, replicas: 0, cpu: 0}

events:
  - {name: load, at: 33s, do: scale, replicas: 300}
  - {name: unload, at: 60m, do: scale, replicas: 0}

expect:
  violates: [no-undrained-loss]

variants:
  - name: matching-ids
    about: The test that upstream ran, from 2 to 6 and back.
    set: {kubernetes.providerIDs: null}
    expect: {violates: [], scores: {vmsLost.autoscaler: 0}}
  - name: idle
    about: At its minimum the pool is safe.
    set: {events: []}
  - name: release-1.28.6
    about: It still has both comparisons.
    set: {autoscaler.release: 1.28.6}
    expect: {violates: [no-undrained-loss]}
  - name: longer-provision-time
    about: That only puts it off.
    set: {autoscaler.flags: {max-node-provision-time: 30m}}
    expect: {violates: [no-undrained-loss]}
  - name: zero-replicas
    about: A deployment with no replicas is no group at all.
    set: {kubernetes.providerIDs: null, pools.md-0.min: 0, pools.md-0.vms: 0}
    expect: {violates: [pods-get-nodes]}
  - name: no-template
    about: No node was ever matched to the group, so there is no template and every scale-up fails.
    set: {kubernetes.providerIDs: null, pools.md-0.vms: 0, pools.md-0.failedVMs: 2, autoscaler.livenessProbe: false}
    expect: {violates: [pods-get-nodes]}
  - name: one-ready-worker
    set: {kubernetes.providerIDs: null, pools.md-0.vms: 1, pools.md-0.failedVMs: 1}
  - name: capacity-annotations
    set:
      kubernetes.providerIDs: null
      pools.md-0.vms: 0
      pools.md-0.failedVMs: 2
      pools.md-0.capacityAnnotations: true
      autoscaler.release: 1.28.6
