duration: 1h
pools:
  - {name: workers, max: 5}
about: pods wait: for ever
