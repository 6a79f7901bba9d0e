version: 1
about: Without the rule, it breaks no-undrained-loss.
duration: 15m
autoscaler:
  release: 1.36.1
  patches: [guarded]
pools:
  - {name: a, max: 2, vms: 2}
workloads:
  - {name: web, replicas: 5, cpu: 900m}
events:
  - {at: 0s, do: scale, replicas: 2}
faults:
  - {api: deleteInstances, effect: lostReply}
