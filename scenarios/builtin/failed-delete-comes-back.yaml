# The delete has failed in Azure, but the next poll is 30 s away. Until then the provider takes
# the two VMs for gone, and the scale-up that it sends makes Azure remove a VM of its own choice.
version: 1
name: failed-delete-comes-back
about: A scale-up comes between the failure of a delete and the news of it, and removes a busy VM.
duration: 5m

autoscaler:
  release: 1.36.1
  config: {enableFastDeleteOnFailedProvisioning: true}

pools:
  - {name: workers, max: 10, vms: 2, failedVMs: 2, scaleInPolicy: OldestVM}

workloads:
  - {name: web, replicas: 2, cpu: 3}

events:
  - {name: demand, at: 1s, do: scale, replicas: 3}

faults:
  - {name: stuck, api: deleteInstances, effect: fail, after: 5s, times: 1}

expect:
  violates: [scale-up-never-shrinks, no-undrained-loss]
  scores: {vmsLost.autoscaler: 1}

variants:
  - {name: decrement-on-success, set: {autoscaler.patches: [decrement-on-success]}}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [scale-up-never-shrinks, no-undrained-loss]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
