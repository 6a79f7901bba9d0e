version: 1
about: Without the rule, it breaks size-tracks-capacity.
duration: 10m
autoscaler: {release: aks-1.35, patches: [guarded], config: {enableFastDeleteOnFailedProvisioning: true}}
azure:
  deleteTime: 2m
  listDelay: 1m
pools:
  - {name: a, min: 2, max: 3, vms: 2, failedVMs: 1, spot: true}
events:
  - {at: 15s, do: evict, count: 2}
  - {at: 75s, do: setCapacity, capacity: 1}
  - {at: 2m20s, do: setCapacity, capacity: 3}
  - {at: 3m, do: setCapacity, capacity: 2}
faults:
  - {api: setCapacity, effect: lostReply}
