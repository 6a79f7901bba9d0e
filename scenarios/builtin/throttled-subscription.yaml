# Each reload lists the scale sets and then the VMs of every pool, and all lists draw on one budget
# for the whole subscription. The reports give the 429s and the budget of 900 calls in 30 minutes.
# The pools, the cache lives, the times and the release are chosen. See also Azure/AKS#1413.
version: 1
name: throttled-subscription
about: Short cache TTLs spend the subscription's budget of lists, so iterations fail and a scale-up waits.
source: https://github.com/kubernetes/autoscaler/issues/2817
duration: 40m

autoscaler:
  release: 1.28.6
  config: {vmssCacheTTL: 10, vmssVmsCacheTTL: 10}

azure:
  throttling: {lists: {size: 900, every: 30m}}

pools:
  - {name: a, min: 2, max: 10}
  - {name: b, min: 2, max: 10}
  - {name: c, min: 2, max: 10}
  - {name: d, min: 2, max: 10}
  - {name: e, min: 2, max: 10}
  - {name: f, min: 2, max: 10}
  - {name: g, min: 2, max: 10}
  - {name: h, min: 2, max: 10}

workloads:
  - {name: web, replicas: 2, cpu: 3, pools: [a]}

events:
  - {name: demand, at: 18m3s, do: scale, replicas: 5}

invariants:
  pods-get-nodes: {within: 10m}

expect:
  violates: [pods-get-nodes]
  scores: {podMinutesPending: 41.85}

variants:
  - name: default-cache-lives
    set: {autoscaler.config: null}
    expect: {violates: [], scores: {podMinutesPending: 6.35}}
  - name: release-1.36.1
    set: {autoscaler.release: 1.36.1}
    expect: {violates: [pods-get-nodes]}
