version: 1
about: A subtraction comes between the reload that expires a Spot size and the read that would renew it.
autoscaler: {release: aks-1.35, patches: [guarded]}
duration: 20m
azure:
  callTime: 4s
  survivorsCount: false
  preemption: byAnyWrite
pools:
  - {name: a, max: 1, vms: 0, spot: true}
  - {name: b, max: 2, vms: 2}
  - {name: c, max: 2, vms: 2}
workloads:
  - {name: web, cpu: 3, pools: [a]}
events:
  - {at: 0s, do: setCapacity, pool: a, capacity: 40}
  - {at: 30s, do: scale, replicas: 1}
