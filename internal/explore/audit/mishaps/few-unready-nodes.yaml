version: 1
name: few-unready-nodes
about: One node in twenty turns NotReady, the cluster counts as unhealthy, and nothing scales.
duration: 45m
autoscaler:
  release: 1.36.1
  flags: {max-total-unready-percentage: 1, ok-total-unready-count: 0}
pools:
  - {name: workers, min: 1, max: 40, vms: 20}
workloads:
  - {name: web, replicas: 20, cpu: 3}
events:
  - {at: 5m, do: notReady, count: 1}
  - {at: 8m3s, do: scale, replicas: 25}
