name: poll-outlives-the-wait
about: >-
  The first poll of a scale-up gets no reply. The released provider of 1.28.6 waits for it
  past autorest's 15 minutes, so it never takes the scale-up for failed and never reloads for that.
duration: 20m
autoscaler: {release: 1.28.6}
azure: {callTime: 100ms}
pools:
  - {name: workers, max: 1, vms: 0}
workloads:
  - {name: web, cpu: 3}
events:
  - {at: 0s, do: scale, replicas: 1}
faults:
  - {api: poll, effect: hang}
expect:
  violates: []
  scores: {azureCalls: 28}
