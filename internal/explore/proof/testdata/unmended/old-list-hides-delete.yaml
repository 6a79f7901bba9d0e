version: 1
about: An old list does not show the deletes of the last process, so a new one takes their VMs for spare.
duration: 15m
autoscaler:
  release: 1.36.1
  patches: [guarded]
pools:
  - name: b
    min: 2
    max: 5
    vms: 3
    tags: {k8s.io_cluster-autoscaler_node-template_autoscaling-options_scaledownunneededtime: 1m}
    zones: [1, 3]
workloads:
  - {name: web, replicas: 4, cpu: 3, zones: [3]}
events:
  - {at: 30s, do: scale, replicas: 0}
  - {at: 11m, do: restart}
  - {at: 11m, do: scale, replicas: 2}
faults:
  - {api: deleteInstances, effect: hang}
  - {api: listVMs, effect: stale, after: 5m}
