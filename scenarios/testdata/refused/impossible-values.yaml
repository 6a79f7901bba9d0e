version: 2
duration: -5m
autoscaler:
  loopTime: 0s
  flags: {scan-interval: 1ns}
pools:
  - {name: a, min: 5, max: 3, failedVMs: -1, memory: 16}
  - {min: 1}
invariants:
  size-not-below-min: {within: 1m}
  pods-get-nodes: sometimes
