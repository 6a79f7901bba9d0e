# The provider adds its increase to a size that can be two minutes old, and sends the sum as an
# absolute capacity. The provider recording external-growth-turns-increase-into-shrink shows it.
version: 1
name: scale-up-undoes-growth
about: Someone grows a pool from 1 to 5, and a scale-up by one cuts it to 2.
duration: 5m

autoscaler:
  release: 1.36.1

pools:
  - {name: workers, max: 10, vms: 1}

workloads:
  - {name: web, replicas: 2, cpu: 3}

events:
  - {name: growth, at: 5s, do: setCapacity, capacity: 5}

expect:
  violates: [scale-up-never-shrinks]

variants:
  - name: decrement-on-success
    set: {autoscaler.patches: [decrement-on-success]}
    expect: {violates: [scale-up-never-shrinks]}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [scale-up-never-shrinks]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
