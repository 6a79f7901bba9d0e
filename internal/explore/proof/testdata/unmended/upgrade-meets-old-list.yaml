version: 1
about: Like restart-meets-old-list. The capacity leaves out the VMs that an upgrade is deleting, and an old list lacks its surge.
autoscaler: {release: aks-1.35, patches: [guarded], flags: {enforce-node-group-min-size: true}}
duration: 5m
azure: {capacityDrops: onAccept, preemption: byAnyWrite}
pools:
  - {name: a, max: 5, vms: 4}
workloads:
  - {name: web, replicas: 5, cpu: 3}
events:
  - {at: 0s, do: upgrade, surge: 50%}
faults:
  - {api: listVMs, effect: stale, after: 5m}
