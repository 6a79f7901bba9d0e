# Each scale operation cuts the connections to the API server, 12 s after it starts, while the
# line to Azure stays up. The reports give the cut and its delay. That the autoscaler then loses
# its lease follows from its source; the reports do not show it.
version: 1
name: api-reset-on-scale
about: The autoscaler's own scale-up cuts it off from the API server for 30 s, and it loses its lease.
source: https://github.com/Azure/AKS/issues/381
duration: 40m

autoscaler:
  release: 1.28.6

pools:
  - {name: workers, min: 3, max: 50, vms: 3}

workloads:
  - {name: web, replicas: 3, cpu: 3}

events:
  - {at: 1m3s, do: scale, replicas: 5}

faults:
  - {name: cut, api: kubernetes, effect: refuse, trigger: scaleOperation, after: 12s, lasts: 30s}

expect:
  violates: [autoscaler-stays-up]

variants:
  - name: five-seconds
    about: The watches break, and the lease is kept.
    set: {faults.cut.lasts: 5s}
    expect: {violates: [], scores: {restarts: 0}}
  - name: minutes
    about: A crash loop, which outlasts the cut.
    set: {faults.cut.lasts: 6m}
    expect: {violates: [autoscaler-stays-up]}
  - name: no-cut
    set: {faults.cut: null}
  - name: longer-deadline
    set: {autoscaler.flags: {leader-elect-renew-deadline: 40s, leader-elect-lease-duration: 60s}}
    expect: {violates: [], scores: {restarts: 0}}
  - name: no-leader-election
    set: {autoscaler.flags: {leader-elect: false}}
    expect: {violates: [], scores: {restarts: 0}}
  - name: no-leader-election-long-cut
    about: It never sees the new nodes, and deletes their healthy VMs as unregistered.
    set: {autoscaler.flags: {leader-elect: false}, faults.cut.lasts: 20m, faults.cut.times: 1}
    expect: {violates: [no-undrained-loss], scores: {vmsLost.autoscaler: 2, restarts: 0}}
  - name: release-1.36.1
    about: After the restart it does not count the VMs on their way, and orders them again.
    set: {autoscaler.release: 1.36.1, azure.createTime: 3m}
    expect: {violates: [autoscaler-stays-up]}
