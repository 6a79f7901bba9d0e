# A VM that never registered is deleted, which takes nothing off the size. While it goes, the last
# working node looks like one to spare. The provider recording unregistered-delete shows the first half.
version: 1
name: deletes-cross-min
about: Two deletes that each seem to leave the minimum of 1 leave no VM at all.
duration: 20m

autoscaler:
  release: 1.36.1

pools:
  - {name: workers, min: 1, max: 2, vms: 0, failedVMs: 1}

workloads:
  - {name: web, replicas: 1, cpu: 3}

events:
  - {name: idle, at: 6m, do: scale, replicas: 0}

expect:
  violates: [capacity-within-bounds]

variants:
  - name: decrement-on-success
    set: {autoscaler.patches: [decrement-on-success]}
    expect: {violates: [capacity-within-bounds]}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [capacity-within-bounds]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
