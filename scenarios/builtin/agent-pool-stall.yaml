# An AKS agent pool goes from 16 to 20. The operation fails after 118 s and leaves four VMs that
# never join. A quarter of an hour later the autoscaler deletes one of them, on the main loop, and
# that takes so long that the liveness probe kills it. The report's log gives the 118 s, the
# time that an iteration takes, and that the delete took over 10 minutes. The other times are chosen.
version: 1
name: agent-pool-stall
about: A failed scale-up leaves VMs that never join, and deleting one blocks the loop until the probe kills it.
source: https://github.com/kubernetes/autoscaler/issues/1661
duration: 80m

autoscaler:
  release: 1.3.5
  provider: agentPool
  loopTime: 450ms

azure:
  createTime: 2m
  deleteTime: 70s

kubernetes:
  registerTime: 2m

pools:
  - {name: nodepool1, min: 2, max: 20, vms: 16}

workloads:
  - {name: app, replicas: 16, cpu: 3}

events:
  - {name: demand, at: 3s, do: scale, replicas: 20}

faults:
  - {name: scale-fails, api: setCapacity, effect: fail, after: 118s, leaves: running, times: 1}
  - {name: slow-delete, api: deleteInstances, effect: slow, after: 12m, times: 1}

expect:
  violates: [autoscaler-stays-up]
  scores: {restarts: 1}

variants:
  - name: scale-works
    set: {faults: []}
  - name: vms-join
    about: The operation fails, but its VMs come up all the same.
    set: {faults: [{name: scale-fails, api: setCapacity, effect: preempt, after: 118s, times: 1}]}
  - name: both-limits-raised
    about: No kill, but the first stall remains.
    set: {autoscaler.flags: {max-inactivity: 40m, max-failing-time: 40m}}
  - name: inactivity-raised
    about: The thread's suggestion only moves the kill to 15 minutes after the last good iteration.
    set: {autoscaler.flags: {max-inactivity: 40m}}
    expect: {violates: [autoscaler-stays-up]}
  - name: shorter-provision-time
    set: {autoscaler.flags: {max-node-provision-time: 5m}}
    expect: {violates: [autoscaler-stays-up]}
  - name: release-1.3.8
    about: Its calls still block.
    set: {autoscaler.release: 1.3.8}
    expect: {violates: [autoscaler-stays-up]}
  - name: id-case
    about: Another way to get unregistered VMs. They join, but spell their IDs in another letter case.
    set:
      faults: []
      kubernetes.providerIDs.newNode: azure:///subscriptions/0/resourceGroups/CLUSTER
    expect: {violates: [no-undrained-loss, autoscaler-stays-up]}
  - name: id-case-1.3.8
    set:
      faults: []
      kubernetes.providerIDs.newNode: azure:///subscriptions/0/resourceGroups/CLUSTER
      autoscaler.release: 1.3.8
  - name: way-down
    about: Ten deletes that overlap each write back a count of 19, so Azure makes nine VMs anew.
    set: {faults: [], pools.nodepool1.vms: 20, events.demand.replicas: 2, duration: 30m}
  - name: way-down-1.3.9
    about: It takes the deletes one at a time and counts right, but its lock holds the loop up for too long.
    set: {faults: [], pools.nodepool1.vms: 20, events.demand.replicas: 2, duration: 30m, autoscaler.release: 1.3.9}
    expect: {violates: [autoscaler-stays-up]}
