# The autoscaler knows nothing of quotas, and Azure refuses a PUT whole if any of it does not fit.
# The report gives the 8-core VMs, the quota of 1000, the 986 cores in use and the 72 asked for.
# How the 986 are split between two pools, the times and the release are chosen.
version: 1
name: quota-all-or-nothing
about: Nine VMs are asked for where the quota has room for one, so none comes and the backoff grows.
source: https://github.com/kubernetes/autoscaler/issues/2607
duration: 70m

autoscaler:
  release: 1.36.1

azure:
  quotaCores: 1000

pools:
  - {name: workers, min: 1, max: 200, vms: 122, cpu: 8}
  - {name: system, min: 5, max: 5, cpu: 2}

workloads:
  - {name: batch, replicas: 122, cpu: 7}

events:
  - {name: demand, at: 63s, do: scale, replicas: 131}

expect:
  violates: [pods-get-nodes]
  scores: {podMinutesPending: 620.55}

variants:
  - name: max-fits-quota
    about: It asks for the one VM that fits, and gets it.
    set: {pools.workers.max: 123}
  - name: quota-raised
    set: {azure.quotaCores: 1058}
  - name: release-1.28.6
    set: {autoscaler.release: 1.28.6}
    expect: {violates: [pods-get-nodes]}
