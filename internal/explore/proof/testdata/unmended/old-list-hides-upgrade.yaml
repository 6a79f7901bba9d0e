version: 1
about: An old list does not show that an upgrade is deleting a VM, so the provider takes another for spare.
duration: 15m
autoscaler: {release: aks-1.35, patches: [guarded], managed: true}
pools:
  - {name: a, min: 6, max: 6, vms: 6}
events:
  - {at: 0s, do: upgrade}
faults:
  - {api: listVMs, effect: stale, after: 10s}
