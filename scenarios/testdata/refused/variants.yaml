duration: 1h
pools:
  - {name: workers, max: 5}
seed: x
variants:
  - name: typos
    set:
      pools.wrokers.min: 1
      azure.deleteTme: 5s
      autoscaler.flags.scan-interval: soon
  - name: crossed
    set:
      seed: 2
      pools.workers.min: 9
  - {set: [seed=2]}
