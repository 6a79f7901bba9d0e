duration: 1h
pools:
  - {name: workers, max: 5}
workloads: *web
