version: 1
about: A wrong capacity and a list that lags both lack a new VM, so a start would pass the max.
duration: 20m
autoscaler:
  release: aks-1.33
  flags: {enforce-node-group-min-size: true}
  patches: [guarded]
  managed: true
azure:
  callTime: 1s
  listDelay: 5s
pools:
  - {name: b, min: 1, max: 2, vms: 1, failedVMs: 1, scaleDownMode: Deallocate}
events:
  - {at: 58s, do: restart}
  - {at: 15m, do: setCapacity, capacity: 1}
  - {at: 15m35s, do: setCapacity, capacity: 3}
faults:
  - {api: getScaleSet, effect: wrong, from: 15m, capacity: 0}
