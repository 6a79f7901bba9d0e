# Azure refuses to start any of six parked VMs. The provider logs that, and sends its target of 4, plus 1,
# as the capacity of a set of 10. It reports no error, so there is no backoff. Derived from the source of
# AKS's fork, which was never run.
version: 1
name: aks-starts-refused
about: In Deallocate mode, refused starts turn a scale-up into a PUT that shrinks a set of 10 to 5.
duration: 20m

autoscaler:
  release: aks-1.33

pools:
  - {name: workers, min: 1, max: 20, vms: 4, deallocatedVMs: 6, scaleDownMode: Deallocate}

workloads:
  - {name: web, replicas: 4, cpu: 3}

events:
  - {name: demand, at: 63s, do: scale, replicas: 5}

faults:
  - {name: no-room, api: start, effect: reject, code: AllocationFailed}

expect:
  violates: [scale-up-never-shrinks]

variants:
  - name: starts-work
    set: {faults.no-room: null}
  - name: oldest-first
    about: Azure takes the oldest VMs, which are the busy ones.
    set: {pools.workers.scaleInPolicy: OldestVM}
    expect: {violates: [scale-up-never-shrinks, capacity-within-bounds, no-undrained-loss]}
  - name: guarded
    about: It sends 11, and the pod gets a new VM.
    set: {autoscaler.patches: [guarded]}
