version: 1
about: Deletes that fail keep the size fresh and too low while the loop is blocked, and a new process starts as low.
duration: 20m
autoscaler:
  release: aks-1.33
  patches: [guarded]
  managed: true
azure:
  callTime: 4s
  survivorsCount: false
  preemption: byAnyWrite
pools:
  - {name: a, max: 12, vms: 0, failedVMs: 1, cpu: 8}
workloads:
  - {name: web, replicas: 15, cpu: 900m}
  - {name: agent, kind: DaemonSet, cpu: 2100m}
events:
  - {at: 20s, do: setCapacity, capacity: 19}
  - {at: 12m40s, do: setCapacity, capacity: 22}
  - {at: 15m, do: scale, workload: web, replicas: 127}
faults:
  - {api: kubernetes, effect: refuse, from: 15m30s, trigger: scaleOperation, lasts: 10s}
  - {api: deleteInstances, effect: fail, times: 3}
