# No provider can prevent this. The new process remembers nothing, and no read shows the delete, so
# the node looks like one that a drain left half done. The main loop takes its taint off.
version: 1
name: restart-hides-delete
about: After a restart, a stale list hides a delete. The node is opened to pods, and goes with one on it.
duration: 15m

autoscaler:
  release: 1.36.1
  patches: [guarded]

pools:
  - {name: workers, max: 1, vms: 1}

workloads:
  - {name: web, replicas: 0, cpu: 3}

events:
  - {name: restart, at: 10m40s, do: restart}
  - {name: demand, at: 11m, do: scale, replicas: 1}

faults:
  - {name: stale, api: listVMs, effect: stale, after: 1m, from: 10m40s, until: 12m}

expect:
  violates: [no-undrained-loss]
  scores: {vmsLost.autoscaler: 1}

variants:
  - {name: true-list, set: {faults.stale: null}}
