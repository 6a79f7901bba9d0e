# DeleteNodes returns an error, so the main loop takes the taint off. But Azure has accepted the
# delete, and a pod lands on the node while its VM is going.
version: 1
name: lost-reply-untaints
about: The reply to a delete is lost, the node is opened to pods again, and goes with one on it.
duration: 15m

autoscaler:
  release: 1.36.1

azure:
  deleteTime: 2m

pools:
  - {name: workers, max: 1, vms: 1}

workloads:
  - {name: web, replicas: 0, cpu: 3}

events:
  - {name: demand, at: 12m, do: scale, replicas: 1}

faults:
  - {name: lost, api: deleteInstances, effect: lostReply}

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
