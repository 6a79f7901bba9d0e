duration: 90
azure:
  createTime: 60s-3m
  deleteTime: 3m..60s
  callTime: 1..3s
pools:
  - name: workers
    max: 1,000
    vms: 2.7
    min:
    memory: 16GB
    spot: maybe
    zones: 40
workloads:
  - {name: web, replicas: 99999999999, cpu: 3 cores, memory: 512m}
faults:
  - {api: poll, effect: hang, probability: 25}
