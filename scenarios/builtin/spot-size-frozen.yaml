# A slip of units gives a Spot set's size a life of over a century, so it is read once. When Azure
# evicts two VMs, the autoscaler takes them for nodes on their way and adds none. The report gives
# the release line, the 9 and the 7. The times, the bounds and the pods are chosen.
version: 1
name: spot-size-frozen
about: Evictions take a Spot set to 7, while the autoscaler goes on believing 9 and adds nothing.
source: https://github.com/kubernetes/autoscaler/issues/7373
duration: 1h

autoscaler:
  release: 1.31.0

pools:
  - {name: spot, min: 0, max: 20, vms: 9, spot: true}

workloads:
  - {name: web, replicas: 9, cpu: 3}

events:
  - {name: eviction, at: 2m3s, do: evict, count: 2}

expect: &frozen
  violates: [size-tracks-capacity, pods-get-nodes]
  scores: {vmsLost.azure: 2, maxDrift: 2}

variants:
  - {name: release-1.28.7, set: {autoscaler.release: 1.28.7}, expect: *frozen}
  - {name: release-1.29.5, set: {autoscaler.release: 1.29.5}, expect: *frozen}
  - {name: release-1.30.3, set: {autoscaler.release: 1.30.3}, expect: *frozen}
  - {name: release-1.31.1, set: {autoscaler.release: 1.31.1}, expect: *frozen}
  - {name: release-1.30.4, set: {autoscaler.release: 1.30.4}}
  - {name: release-1.31.2, set: {autoscaler.release: 1.31.2}}
  - name: release-1.28.6
    about: The last of its line before the slip.
    set: {autoscaler.release: 1.28.6}
  - name: refresh-period-set
    about: The slip is only in the default.
    set: {autoscaler.config: {getVmssSizeRefreshPeriod: 60}}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
