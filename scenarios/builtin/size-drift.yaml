# One VM has failed, and every delete of it fails after 5 s. Release 1.28.6 takes one off its
# believed size for each delete that Azure accepts. When five more pods arrive it believes 48,
# asks for 53, and Azure shrinks a scale set of 86.
version: 1
name: size-drift
about: A delete that keeps failing walks the in-memory size down, until a scale-up removes 33 VMs.
source: https://github.com/kubernetes/autoscaler/issues/7432
duration: 20m
seed: 1

autoscaler:
  release: 1.28.6
  provider: vmss
  flags: {scan-interval: 10s}
  config: {vmssCacheTTL: 60}
  patches: []

azure:
  createTime: 90s
  deleteTime: 30s
  callTime: 0s
  client: instant
  capacityDrops: onCompletion

kubernetes:
  registerTime: 30s
  wakeUps: merged # as in its recording

pools:
  - {name: workers, min: 1, max: 120, vms: 86, failedVMs: 1}

workloads:
  - {name: web, replicas: 86, cpu: 3}

events:
  - {at: 7m3s, do: scale, workload: web, replicas: 91}

faults:
  - {name: stuck, api: deleteInstances, effect: fail, after: 5s, until: 6m25s, code: CannotAllocateRemainingVMsInAvailabilitySet}

invariants:
  pods-get-nodes: {within: 20m}

expect:
  violates: [scale-up-never-shrinks, size-tracks-capacity, no-undrained-loss]
  scores: {vmsLost.autoscaler: 33}

variants:
  - name: strict
    set:
      autoscaler.release: 1.31.5
      autoscaler.config: {enableFastDeleteOnFailedProvisioning: true, strictCacheUpdates: true}
    expect: {violates: []}
  - {name: deletes-work, set: {faults.stuck: null}, expect: {violates: []}}
  - name: removals-fail
    about: The report logged its error code on the PUT. Here one of the VMs that the PUT removes stays.
    set:
      faults.removal: {api: setCapacity, effect: fail, leaves: survivors, count: 1, code: CannotAllocateRemainingVMsInAvailabilitySet}
    expect:
      violates: [scale-up-never-shrinks, size-tracks-capacity, no-undrained-loss]
      scores: {vmsLost.autoscaler: 32}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
