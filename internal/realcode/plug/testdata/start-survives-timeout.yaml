name: start-survives-timeout
about: >-
  The first list of VMs gets no reply, and the first reload runs out of time. The released
  provider of 1.36.1 starts all the same, with a cache that it never filled.
duration: 5m
autoscaler: {release: 1.36.1}
pools:
  - {name: workers, max: 1, vms: 0}
faults:
  - {api: listVMs, effect: hang}
expect:
  violates: []
  scores: {restarts: 0, azureCalls: 7}
