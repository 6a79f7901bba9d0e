name: read-after-412-times-out
about: >-
  A PUT gets a 412, and the read that follows gets no reply. The released provider of 1.36.1
  gives that read up when the PUT's 3 minutes are over, and the loop goes on.
duration: 15m
autoscaler:
  release: 1.36.1
  config: {enableVMSSEtag: true}
pools:
  - {name: workers, max: 2, vms: 0}
workloads:
  - {name: web, replicas: 1, cpu: 3}
events:
  - {at: 20s, do: scale, replicas: 2}
  - {at: 40s, do: scale, replicas: 0}
faults:
  - {api: getScaleSet, effect: hang}
expect:
  violates: []
  scores: {azureCalls: 40}
