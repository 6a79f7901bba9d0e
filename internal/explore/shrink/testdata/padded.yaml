# The drift of failing deletes, among much that plays no part in it.
name: padded
about: 86 VMs become 53.
duration: 3h
seed: 77
autoscaler: {release: 1.28.6, flags: {max-nodes-total: 900}, config: {vmssVmsCacheTTL: 301}}
azure: {client: instant, createTime: 71s..94s, quotaCores: 9000}
pools:
  - {name: idle, min: 3, max: 17, vms: 4, zones: [1, 2]}
  - {name: workers, min: 1, max: 120, vms: 86, failedVMs: 1}
  - {name: spot, max: 9, vms: 2, spot: true}
workloads:
  - {name: cron, replicas: 7, cpu: 500m, pools: [idle, spot]}
  - {name: web, replicas: 86, cpu: 3, pools: [workers]}
events:
  - {at: 47s, do: scale, workload: cron, replicas: 9}
  - {at: 6m3s, do: scale, workload: web, replicas: 91}
  - {at: 77m, do: evict, pool: spot, count: 1}
  - {at: 2h, do: restart}
faults:
  - {api: listVMs, effect: reject, pool: idle, from: 51m, until: 52m, status: 500}
  - {name: stuck, api: deleteInstances, effect: fail, pool: workers, after: 5s, until: 6m25s, code: InternalExecutionError}
variants:
  - {name: calm, set: {faults.stuck: null}}
