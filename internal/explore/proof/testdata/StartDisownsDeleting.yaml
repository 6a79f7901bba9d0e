version: 1
about: Without the rule, it breaks no-undrained-loss.
duration: 15m
autoscaler:
  release: 1.36.1
  patches: [guarded]
pools:
  - {name: a, max: 1, vms: 1}
workloads:
  - {name: web, cpu: 3}
events:
  - {at: 11m, do: scale, replicas: 1}
  - {at: 11m, do: restart, samePod: true}
