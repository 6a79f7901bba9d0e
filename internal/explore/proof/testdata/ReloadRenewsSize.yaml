version: 1
about: Without the rule, it breaks size-tracks-capacity.
duration: 20m
autoscaler:
  release: 1.36.1
  patches: [guarded]
azure:
  createTime: 3m
  deleteTime: 48s..4m
pools:
  - {name: a, max: 7, vms: 0, failedVMs: 1}
workloads:
  - {name: web, replicas: 6, cpu: 3}
  - {name: batch, cpu: 3}
events:
  - {at: 30s, do: scale, workload: web, replicas: 0}
  - {at: 15m25s, do: scale, workload: batch, replicas: 1}
