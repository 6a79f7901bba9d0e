# AKS upgrades a pool of five lightly used nodes, one at a time. The drained pods fit on the other old
# nodes, so each new node stands empty, and after 10 minutes the autoscaler deletes it. The upgrade then
# adds another. The report gives the sizes, the bounds and the default profile. The pods and the time
# that they take to end are chosen, and that only old nodes are kept from scale-down is assumed.
version: 1
name: aks-surge-nodes-removed
about: The autoscaler deletes the new nodes of an upgrade before the old ones have been drained.
source: https://github.com/Azure/AKS/issues/5340
duration: 1h30m

autoscaler:
  release: aks-1.32

pools:
  - {name: workers, min: 4, max: 6, vms: 5}

workloads:
  - {name: web, replicas: 14, cpu: 1, terminationTime: 9m}

events:
  - {name: upgrade, at: 1m, do: upgrade, surge: 1}

expect:
  violates: []

variants:
  - name: longer-unneeded-time
    about: No new node stands empty for an hour.
    set: {autoscaler.flags.scale-down-unneeded-time: 60m}
  - name: full-nodes
    about: The drained pods need each new node.
    set: {workloads.web.replicas: 20}
