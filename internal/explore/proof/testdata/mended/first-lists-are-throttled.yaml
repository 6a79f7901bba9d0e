version: 1
about: The first lists of a new process are throttled, so it has never seen a VM that the capacity leaves out.
duration: 15m
autoscaler:
  release: aks-1.35
  flags: {enforce-node-group-min-size: true}
  patches: [guarded]
  managed: true
azure:
  client: instant
  survivorsCount: false
pools:
  - {name: a, max: 2, vms: 0, failedVMs: 1, spot: true}
events:
  - {at: 30s, do: setBounds, max: 1}
faults:
  - {api: deleteInstances, effect: fail}
  - {api: listVMs, effect: reject, from: 20s, until: 5m, code: TooManyRequests}
  - {api: listScaleSets, effect: slow, from: 1s, until: 1m, after: 5m}
  - {api: getScaleSet, effect: stale, times: 1, after: 5m}
