version: 1
about: A PUT is pre-empted and its VMs are not listed yet, so nothing contradicts a wrong GET.
duration: 5m
seed: 579
autoscaler:
  release: 1.36.1
  config: {enableFastDeleteOnFailedProvisioning: true}
  patches: [guarded]
azure:
  listDelay: 1m
pools:
  - {name: a, max: 5, vms: 4, cpu: 7860m, spot: true}
workloads:
  - {name: batch, replicas: 4, cpu: 5895m}
events:
  - {at: 1m, do: setCapacity, capacity: 3}
  - {at: 2m, do: setCapacity, capacity: 1}
faults:
  - {api: setCapacity, effect: preempt, after: 1s}
  - {api: getScaleSet, effect: wrong, from: 2m, probability: 0.5, capacity: 0}
