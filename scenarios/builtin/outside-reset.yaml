# An autoscaler that runs on AKS, but is not AKS's own, resizes the scale set without AKS knowing.
# An unrelated edit of the cluster makes AKS write back the count that it has stored. The report
# gives the release and that course of events. The sizes and the times are chosen.
version: 1
name: outside-reset
about: AKS writes back an old count and removes 17 busy VMs, through no fault of the autoscaler.
source: https://github.com/kubernetes/autoscaler/issues/7943
duration: 25m

autoscaler:
  release: 1.30.2

pools:
  - {name: workers, min: 1, max: 30, vms: 3}

workloads:
  - {name: web, replicas: 3, cpu: 3}

events:
  - {name: demand, at: 63s, do: scale, replicas: 20}
  - {name: edit, at: 10m3s, do: setCapacity, capacity: 3}

expect:
  violates: []
  scores: {vmsLost.outside: 17, vmsLost.autoscaler: 0}

variants:
  - name: no-edit
    set: {events.edit: null}
    expect: {violates: [], scores: {vmsLost.outside: 0}}
