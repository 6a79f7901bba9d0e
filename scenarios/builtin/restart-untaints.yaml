# A new process takes the to-be-deleted taint off every node of its groups, also off one whose VM
# is being deleted.
version: 1
name: restart-untaints
about: A restart opens a node to pods while its VM is being deleted, and it goes with one on it.
duration: 15m

autoscaler:
  release: 1.36.1

pools:
  - {name: workers, max: 1, vms: 1}

workloads:
  - {name: web, replicas: 0, cpu: 3}

events:
  - {name: restart, at: 10m40s, do: restart}
  - {name: demand, at: 11m, do: scale, replicas: 1}

expect:
  violates: [no-undrained-loss]
  scores: {vmsLost.autoscaler: 1}

variants:
  - name: decrement-on-success
    set: {autoscaler.patches: [decrement-on-success]}
    expect: {violates: [no-undrained-loss]}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [no-undrained-loss]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
