# Two of a pool's five VMs have failed to provision, and five is its minimum. The provider refuses
# to delete them, and the main loop counts on them as nodes on their way, so it adds none. The
# reports give no figures, and all are chosen. Fast delete is on because force-delete-failed-nodes
# reaches only VMs that are reported as failed. See also kubernetes/autoscaler#6321.
version: 1
name: failed-vms-at-min
about: Failed VMs in a pool at its minimum are never deleted, and pods wait for them.
source: https://github.com/Azure/AKS/issues/5488
duration: 1h

autoscaler:
  release: 1.31.5
  config: {enableFastDeleteOnFailedProvisioning: true}

pools:
  - {name: workers, min: 5, max: 10, vms: 3, failedVMs: 2}

workloads:
  - {name: web, replicas: 5, cpu: 3}

invariants:
  size-not-below-min: off # the cure goes below the minimum on purpose

expect:
  violates: [pods-get-nodes]
  scores: {podMinutesPending: 120}

variants:
  - name: lower-min
    about: The mitigation that AKS gives.
    set: {pools.workers.min: 3}
  - name: force-delete
    set: {autoscaler.flags: {force-delete-failed-nodes: true}}
  - name: force-delete-1.32.3
    set: {autoscaler.release: 1.32.3, autoscaler.flags: {force-delete-failed-nodes: true}}
  - name: force-delete-1.33.1
    set: {autoscaler.release: 1.33.1, autoscaler.flags: {force-delete-failed-nodes: true}}
  - name: force-delete-1.34.0
    set: {autoscaler.release: 1.34.0, autoscaler.flags: {force-delete-failed-nodes: true}}
  - name: no-fast-delete
    about: The failed VMs count as unregistered, and are replaced after max-node-provision-time.
    set: {autoscaler.config: null}
  - name: release-1.28.6
    about: It always reports failed VMs, and has no flag to force their deletion.
    set: {autoscaler.release: 1.28.6, autoscaler.config: null}
    expect: {violates: [pods-get-nodes]}
  - name: release-1.36.1
    about: It does not count on the failed VMs. It adds two, and is then free to delete them.
    set: {autoscaler.release: 1.36.1}
