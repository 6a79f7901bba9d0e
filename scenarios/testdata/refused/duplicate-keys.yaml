duration: 1h
autoscaler:
  flags:
    scan-interval: 10s
    --scan-interval: 20s
pools:
  - {name: a, max: 5, Max: 6}
  - {name: a, max: 5}
duration: 2h
