# A roll of the control plane makes requests hang while the autoscaler waits for a drained node's
# pods to go. It loses its lease and exits before it has lowered the replicas, so the node stays,
# and the next process takes its taint off. The times and the pod counts are chosen.
version: 1
name: lease-lost-in-drain
about: Requests hang during a drain, the autoscaler exits, and the node stays and loses its taint.
source: https://github.com/kubernetes-sigs/cluster-api-provider-azure/issues/1279
duration: 25m

autoscaler:
  release: 1.19.1
  provider: clusterAPI

pools:
  - {name: md-0, min: 2, max: 6, vms: 4}

workloads:
  - {name: busybox, replicas: 440, cpu: 0, terminationTime: 30s}

events:
  - {at: 3s, do: scale, replicas: 300}

faults:
  - {name: roll, api: kubernetes, effect: drop, from: 15m20s, until: 15m45s}

expect:
  violates: [autoscaler-stays-up]
  scores: {restarts: 1, vmsLost.autoscaler: 0}

variants:
  - name: no-roll
    set: {faults.roll: null}
  - name: longer-deadline
    set: {autoscaler.flags: {leader-elect-renew-deadline: 30s, leader-elect-lease-duration: 45s}}
    expect: {violates: [], scores: {restarts: 0}}
  - name: no-leader-election
    set: {autoscaler.flags: {leader-elect: false}}
    expect: {violates: [], scores: {restarts: 0}}
