version: 1
about: After a cut from the API server, the main loop takes a node with a new pod for empty.
autoscaler: {release: 1.36.1, patches: [guarded]}
duration: 30m
azure:
  client: instant
pools:
  - {name: a, max: 3, vms: 2, failedVMs: 1}
workloads:
  - {name: web, cpu: 3}
events:
  - {at: 20m40s, do: scale, replicas: 1}
faults:
  - {api: kubernetes, effect: refuse, trigger: scaleOperation, lasts: 1s..5s}
  - {api: getScaleSet, effect: hang, until: 20m}
