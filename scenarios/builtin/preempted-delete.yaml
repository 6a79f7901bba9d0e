# Azure ends a delete with OperationPreempted, as it does when a newer operation on the scale set
# displaces it. The VM stays, and its node keeps the taint that bars pods, until a whole new
# scale-down comes round. The fix gives the error and no figures; all of them are chosen.
version: 1
name: preempted-delete
about: A newer operation displaces a delete, and the VM stays because the delete is not sent again.
source: https://github.com/kubernetes/autoscaler/pull/9505
duration: 40m

autoscaler:
  release: 1.35.2

pools:
  - {name: workers, min: 1, max: 10, vms: 4}

workloads:
  - {name: web, replicas: 3, cpu: 3}

faults:
  - {name: displaced, api: deleteInstances, effect: preempt, after: 20s, times: 1}

expect:
  violates: []
  scores: {vmHours: 2.44}

variants:
  - name: not-preempted
    set: {faults.displaced: null}
    expect: {violates: [], scores: {vmHours: 2.19}}
  - name: release-1.34.4
    about: It sends the delete again as soon as a poll tells it. So does 1.36.0.
    set: {autoscaler.release: 1.34.4}
    expect: {violates: [], scores: {vmHours: 2.2}}
  - name: release-1.36.0
    set: {autoscaler.release: 1.36.0}
    expect: {violates: [], scores: {vmHours: 2.2}}
  - name: by-scale-up
    about: No fault is injected. The autoscaler's own PUT displaces the delete.
    set: {faults: [], azure.preemption: byPut, events: [{at: 10m23s, do: scale, replicas: 4}]}
