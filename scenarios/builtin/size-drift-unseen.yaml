# What is left of the size drift in release 1.36.1, which restores its size when a delete fails.
# Here the deletes take 7 minutes to fail, and meanwhile Azure lists the VM as Failed, not as
# Deleting. So each iteration deletes it again. The report gives the 86, the 48 and the 53, for
# 1.28.6. The rest is chosen: it is the world of the loop recording incident-unseen-fast-delete.
# There the five new pods wake one iteration. Here they wake two, so 47 is believed and 52 sent.
version: 1
name: size-drift-unseen
about: Slow deletes that no list shows walk the size down in 1.36.1, and a scale-up removes 34 VMs.
source: https://github.com/kubernetes/autoscaler/issues/7432
duration: 20m

autoscaler:
  release: 1.36.1
  config: {enableFastDeleteOnFailedProvisioning: true}

azure:
  deleteTime: 30s
  client: instant

pools:
  - {name: workers, min: 1, max: 120, vms: 86, failedVMs: 1}

workloads:
  - {name: web, replicas: 86, cpu: 3}

events:
  - {name: demand, at: 6m13s, do: scale, replicas: 91}

faults:
  - {name: stuck, api: deleteInstances, effect: fail, after: 7m, until: 6m25s, leaves: unseen, code: CannotAllocateRemainingVMsInAvailabilitySet}

expect:
  violates: [scale-up-never-shrinks, size-tracks-capacity, no-undrained-loss]
  scores: {vmsLost.autoscaler: 34}

variants:
  - name: deletes-work
    set: {faults.stuck: null}
  - name: deletes-show
    about: The list shows the VM as Deleting, so it is not deleted again.
    set: {faults.stuck.leaves: null}
  - name: no-fast-delete
    about: The failed VM counts as unregistered. Its deletes come 15 minutes later, and subtract nothing.
    set: {autoscaler.config: null, faults.stuck.until: 21m25s, events.demand.at: 21m13s, duration: 35m}
  - name: strict
    about: The deletes repeat, but none lowers the believed size.
    set: {autoscaler.config.strictCacheUpdates: true}
  - {name: decrement-on-success, set: {autoscaler.patches: [decrement-on-success]}}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [size-tracks-capacity, scale-up-never-shrinks, no-undrained-loss]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
