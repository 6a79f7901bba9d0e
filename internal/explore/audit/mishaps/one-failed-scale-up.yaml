version: 1
name: one-failed-scale-up
about: A single scale-up fails, and pods wait out the backoff.
duration: 45m
autoscaler:
  release: 1.36.1
  flags: {initial-node-group-backoff-duration: 1h, max-node-group-backoff-duration: 1h}
pools:
  - {name: workers, min: 1, max: 40, vms: 20}
workloads:
  - {name: web, replicas: 20, cpu: 3}
events:
  - {at: 63s, do: scale, replicas: 25}
faults:
  - {api: setCapacity, effect: reject, code: AllocationFailed, times: 1}
