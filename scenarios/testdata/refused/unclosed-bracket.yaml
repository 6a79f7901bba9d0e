duration: 1h
pools:
  - {name: workers, max: 5}
workloads:
  - {name: web, replicas: 2
seed: 2
