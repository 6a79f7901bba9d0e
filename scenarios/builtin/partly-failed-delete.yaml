# Each delete names five failed VMs at first. Four go, VM 10 stays, and the operation as a whole
# fails. Its result does not say how many went. The thread asks what the size should be then.
version: 1
name: partly-failed-delete
about: A delete removes four of its five VMs and fails, and each proposed fix gets the size wrong in its own way.
source: https://github.com/kubernetes/autoscaler/issues/7432
duration: 10m

autoscaler:
  release: 1.28.6

azure:
  client: instant

pools:
  - {name: workers, min: 1, max: 30, vms: 10, failedVMs: 5}

workloads:
  - {name: web, replicas: 10, cpu: 3}

events:
  - {name: demand, at: 35s, do: scale, replicas: 11}

faults:
  - {name: stuck, api: deleteInstances, effect: fail, after: 5s, ids: [10], until: 35s}

expect:
  violates: [scale-up-never-shrinks, no-undrained-loss]
  scores: {vmsLost.autoscaler: 2}

variants:
  - {name: decrement-on-success, set: {autoscaler.patches: [decrement-on-success]}}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [scale-up-never-shrinks, no-undrained-loss]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
  - {name: release-1.36.1, set: {autoscaler.release: 1.36.1, autoscaler.config: {enableFastDeleteOnFailedProvisioning: true}}}
