# One list of the scale sets gives a capacity of 0 for a set of 90. The provider believes it, and
# a pending pod makes it "grow" the set to 1. The report gives the release, the 90, the 0 and the 1,
# and is not sure that the 0 came from Azure. The times and the bounds are chosen. The pod is already
# pending when the read comes, so that no setting looks like a cure by missing that moment.
version: 1
name: zero-read
about: One read gives a capacity of 0, and a scale-up to 1 removes 89 of 90 VMs.
source: https://github.com/kubernetes/autoscaler/issues/9452
duration: 20m

autoscaler:
  release: 1.32.0

pools:
  - {name: gpu, min: 0, max: 120, vms: 90}

workloads:
  - {name: training, replicas: 90, cpu: 3}

events:
  - {name: demand, at: 4m55s, do: scale, replicas: 91}

faults:
  - {name: zero, api: listScaleSets, effect: wrong, capacity: 0, from: 5m, times: 1}

expect:
  violates: [scale-up-never-shrinks, no-undrained-loss]
  scores: {vmsLost.autoscaler: 89}

variants:
  - name: true-read
    set: {faults.zero: null}
  - name: no-demand
    about: With no pod pending, the next list puts the size right.
    set: {events.demand: null}
  - name: release-1.36.1
    about: It has no guard either.
    set: {autoscaler.release: 1.36.1}
    expect: &lost
      violates: [scale-up-never-shrinks, no-undrained-loss]
      scores: {vmsLost.autoscaler: 89}
  - name: etag-and-strict
    about: The wrong read has the right ETag, so Azure accepts the PUT.
    set: {autoscaler.release: 1.36.1, autoscaler.config: {enableVMSSEtag: true, strictCacheUpdates: true}}
    expect: *lost
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
