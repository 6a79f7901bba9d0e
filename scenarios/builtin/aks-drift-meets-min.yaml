# AKS deletes failed VMs at once, and enforces the minimum. Each delete of two failed VMs fails, and takes
# two off the believed size, until that is below the minimum. The scale-up to the minimum then shrinks the
# pool, with no pod pending. That AKS turns on these two settings is from its release notes.
version: 1
name: aks-drift-meets-min
about: With AKS's own settings, failing deletes of failed VMs remove seven busy VMs, with no pod pending.
source: https://github.com/kubernetes/autoscaler/issues/7432
duration: 15m

autoscaler:
  release: aks-1.35

azure:
  client: instant

pools:
  - {name: workers, min: 3, max: 20, vms: 10, failedVMs: 2}

workloads:
  - {name: web, replicas: 10, cpu: 3}

faults:
  - {name: stuck, api: deleteInstances, effect: fail, after: 5s, until: 1m}

expect:
  violates: [size-not-below-min, scale-up-never-shrinks, no-undrained-loss]
  scores: {vmsLost.autoscaler: 7}

variants:
  - name: deletes-work
    set: {faults.stuck: null}
  - name: aks-1.34
    about: It rests on 1.34.4, which reads the size again after a failed delete.
    set: {autoscaler.release: aks-1.34}
  - name: upstream
    about: The same tag with upstream's settings deletes the failed VMs only after 15 minutes, and sends no PUT.
    set: {autoscaler.release: 1.35.1, autoscaler.managed: false, faults.stuck.until: null, duration: 30m}
  - name: guarded
    set: {autoscaler.patches: [guarded]}
