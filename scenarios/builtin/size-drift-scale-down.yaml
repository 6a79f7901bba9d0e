# The second way to the size drift: scale-down. Two of 86 nodes are empty, and every delete fails
# after 5 s. From the second attempt on, release 1.31.5 deletes both again in every iteration and
# takes two off its believed size each time. The report gives the 86, the 48 and the 53. The rest
# is the world of the loop recording incident-scale-down, whose times were chosen to land on them.
version: 1
name: size-drift-scale-down
about: Two empty nodes whose deletes keep failing walk the size down in 1.31.5, and a scale-up removes 33 VMs.
source: https://github.com/kubernetes/autoscaler/issues/7432
duration: 35m

autoscaler:
  release: 1.31.5

azure:
  client: instant

pools:
  - {name: workers, min: 1, max: 120, vms: 86}

workloads:
  - {name: web, replicas: 84, cpu: 3}

events:
  - {name: demand, at: 28m13s, do: scale, replicas: 89}

faults:
  - {name: stuck, api: deleteInstances, effect: fail, after: 5s, code: CannotAllocateRemainingVMsInAvailabilitySet}

expect:
  violates: [scale-up-never-shrinks, no-undrained-loss]
  scores: {vmsLost.autoscaler: 31} # the other two of the 33 are the empty ones

variants:
  - name: deletes-work
    set: {faults.stuck: null}
  - name: strict
    about: A delete no longer lowers the believed size.
    set: {autoscaler.config: {strictCacheUpdates: true}}
  - name: oldest-first
    about: Azure takes the oldest VMs, so all 33 are busy.
    set: {pools.workers.scaleInPolicy: OldestVM}
    expect:
      violates: [scale-up-never-shrinks, no-undrained-loss]
      scores: {vmsLost.autoscaler: 33}
  - name: release-1.28.6
    about: It retries only about once a minute, so the size heals in between.
    set: {autoscaler.release: 1.28.6}
  - name: release-1.36.1
    about: A failed delete restores the size.
    set: {autoscaler.release: 1.36.1}
  - {name: decrement-on-success, set: {autoscaler.patches: [decrement-on-success]}}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [scale-up-never-shrinks, no-undrained-loss]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
