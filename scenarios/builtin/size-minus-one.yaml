# The provider uses -1 for "no size", and takes the VMs of each accepted delete off its size. Two
# deletes of the same three failed VMs take it from 5 to 2 to -1, and the next use dereferences an
# error that is nil. The fix tells of the failing deletes and the -1. All figures are chosen.
version: 1
name: size-minus-one
about: Failing deletes take the believed size to exactly -1, and the autoscaler panics.
source: https://github.com/kubernetes/autoscaler/pull/9779
duration: 10m

autoscaler:
  release: 1.31.5
  config: {enableFastDeleteOnFailedProvisioning: true}

pools:
  - {name: workers, min: 0, max: 30, vms: 2, failedVMs: 3}

workloads:
  - {name: web, replicas: 2, cpu: 3}

faults:
  - {name: stuck, api: deleteInstances, effect: fail, after: 5s, until: 25s}

expect:
  violates: [size-not-below-min, autoscaler-stays-up]
  scores: {restarts: 1}

variants:
  - {name: deletes-work, set: {faults.stuck: null}}
  - {name: release-1.33.5, set: {autoscaler.release: 1.33.5}}
  - {name: release-1.34.4, set: {autoscaler.release: 1.34.4}}
  - {name: release-1.35.2, set: {autoscaler.release: 1.35.2}}
  - {name: release-1.36.0, set: {autoscaler.release: 1.36.0}}
  - name: strict
    about: A delete no longer lowers the believed size.
    set: {autoscaler.config.strictCacheUpdates: true}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
