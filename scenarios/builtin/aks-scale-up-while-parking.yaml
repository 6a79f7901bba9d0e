# Six of ten VMs are still deallocating when one pod arrives. None of them can be started yet, so the
# provider sends its target of 4, plus 1, as the capacity of a set of 10. There is no fault. Azure removes
# the newest five, and with them the busy ones. Derived from the source of AKS's fork, which was never run.
version: 1
name: aks-scale-up-while-parking
about: In Deallocate mode, one pod that arrives while VMs are being parked shrinks a set of 10 to 5.
duration: 30m

autoscaler:
  release: aks-1.33

pools:
  - {name: workers, min: 1, max: 20, vms: 10, scaleDownMode: Deallocate}

workloads:
  - {name: batch, replicas: 6, cpu: 3} # on the oldest six VMs
  - {name: web, replicas: 4, cpu: 3}

events:
  - {name: batch-ends, at: 1m, do: scale, workload: batch, replicas: 0}
  - {name: demand, at: 11m23s, do: scale, workload: web, replicas: 5}

expect:
  violates: [scale-up-never-shrinks, capacity-within-bounds, no-undrained-loss]
  scores: {vmsLost.autoscaler: 4}

variants:
  - name: parked-already
    about: Two minutes later the six are deallocated, and one is started.
    set: {events.demand.at: 13m23s}
  - name: delete-mode
    set: {pools.workers.scaleDownMode: Delete}
  - name: guarded
    set: {autoscaler.patches: [guarded]}
