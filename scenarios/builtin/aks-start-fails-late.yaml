# Azure accepts the start of a parked VM, and fails it later. The failed VM counts in the target, so one
# node is always taken to be on its way. The scale-up counted as fulfilled at once, as parked nodes are
# registered, so nothing times out. The report gives the mode, the expander and the lack of a backoff.
# The sizes and the times are chosen. Derived from the source of AKS's fork, which was never run.
version: 1
name: aks-start-fails-late
about: In Deallocate mode a failed start brings no backoff, and a pod waits for good beside a second pool.
source: https://github.com/Azure/AKS/issues/5589
duration: 1h

autoscaler:
  release: aks-1.33
  flags: {expander: priority}

pools:
  - {name: preferred, min: 1, max: 20, vms: 2, deallocatedVMs: 3, scaleDownMode: Deallocate, expanderPriority: 20}
  - {name: fallback, min: 0, max: 20, vms: 0, expanderPriority: 10}

workloads:
  - {name: web, replicas: 2, cpu: 3}

events:
  - {name: demand, at: 63s, do: scale, replicas: 3}

faults:
  - {name: no-start, api: start, effect: fail, after: 20s, code: AllocationFailed}

expect:
  violates: [pods-get-nodes]

variants:
  - name: starts-work
    set: {faults.no-start: null}
  - name: delete-mode
    about: New VMs fail likewise, but they back the pool off, and the pod goes to the second one.
    set:
      pools.preferred.scaleDownMode: Delete
      pools.preferred.deallocatedVMs: 0
      faults.no-start: {api: setCapacity, pool: preferred, effect: fail, after: 20s, code: AllocationFailed}
  - name: aks-1.35
    about: It parks the failed VM again and tries another, still with no backoff.
    set: {autoscaler.release: aks-1.35}
    expect: {violates: [pods-get-nodes]}
