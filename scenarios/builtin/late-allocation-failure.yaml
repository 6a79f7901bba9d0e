# Azure accepts a scale-up of the preferred pool, and fails it later. The main loop never hears of
# that, and counts on the failed VMs until max-node-provision-time is up. The report gives the
# release, the two pools, the expander and the error. The sizes and the times are chosen.
version: 1
name: late-allocation-failure
about: A scale-up fails after Azure accepted it, and pods wait 15 minutes before the second pool is tried.
source: https://github.com/kubernetes/autoscaler/issues/8323
duration: 30m

autoscaler:
  release: 1.31.2
  flags: {expander: priority}

pools:
  - {name: preferred, min: 1, max: 10, vms: 1, expanderPriority: 20}
  - {name: fallback, min: 1, max: 10, vms: 1, expanderPriority: 10}

workloads:
  - {name: web, replicas: 2, cpu: 3}

events:
  - {name: demand, at: 63s, do: scale, replicas: 5}

faults:
  - {name: no-room, api: setCapacity, pool: preferred, effect: fail, after: 20s, code: OverconstrainedAllocationRequest}

invariants:
  pods-get-nodes: {within: 10m} # the default allows for the very wait that was reported

expect:
  violates: [pods-get-nodes]
  scores: {podMinutesPending: 51.85}

variants:
  - name: shorter-provision-time
    set: {autoscaler.flags.max-node-provision-time: 5m}
  - name: fails-at-once
    about: Azure refuses the call itself, so the pool is backed off at once.
    set: {faults.no-room: {api: setCapacity, pool: preferred, effect: reject, code: OverconstrainedAllocationRequest}}
  - name: fast-delete
    about: The failed VMs count as creation errors, which back the pool off.
    set: {autoscaler.config: {enableFastDeleteOnFailedProvisioning: true}}
  - name: release-1.36.1
    about: The request counts as fulfilled, so there is no backoff. The first pool is tried until it is at its max.
    set: {autoscaler.release: 1.36.1, duration: 1h}
    expect: {violates: [pods-get-nodes]}
