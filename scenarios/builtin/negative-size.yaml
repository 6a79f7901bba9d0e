# The first delete of five failed VMs fails and the second works. Release 1.28.6 takes five off
# its believed size for each.
version: 1
name: negative-size
about: Five failed VMs are deleted twice, so the in-memory size goes 6, 1, -4.
source: https://github.com/kubernetes/autoscaler/issues/7432
duration: 5m

autoscaler:
  release: 1.28.6

azure:
  deleteTime: 30s
  client: instant

pools:
  - {name: workers, min: 0, max: 30, vms: 1, failedVMs: 5}

workloads:
  - {name: web, replicas: 1, cpu: 3}

faults:
  - {name: stuck, api: deleteInstances, effect: fail, after: 5s, until: 15s, code: CannotAllocateRemainingVMsInAvailabilitySet}

expect:
  violates: [size-not-below-min]
  scores: {vmsLost.autoscaler: 0}

variants:
  - {name: deletes-work, set: {faults.stuck: null}, expect: {violates: []}}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
