version: 1
about: Failing reads of one pool block the main loop, which so never asks for the size of another.
autoscaler: {release: 1.36.1, patches: [guarded], config: {enableFastDeleteOnFailedProvisioning: true}}
duration: 15m
azure:
  callTime: 2s
pools:
  - {name: a, max: 4, vms: 0, failedVMs: 4}
  - {name: c, max: 1, vms: 0}
events:
  - {at: 5m, do: setCapacity, pool: c, capacity: 1}
faults:
  - {api: listVMs, effect: reject, from: 10s, pool: a}
