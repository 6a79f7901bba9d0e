# Whether a VM counts in the capacity after its delete has failed is not documented. If it does
# not, the provider believes the capacity, though its own list shows one VM more.
version: 1
name: uncounted-survivor
about: A failed delete leaves the capacity lowered, and the size stays below the VMs that run.
duration: 20m

autoscaler:
  release: 1.36.1

azure:
  survivorsCount: false

pools:
  - {name: workers, max: 1, vms: 1}

faults:
  - {name: stuck, api: deleteInstances, effect: fail}

expect:
  violates: [size-tracks-capacity]

variants:
  - name: decrement-on-success
    set: {autoscaler.patches: [decrement-on-success]}
    expect: {violates: [size-tracks-capacity]}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [size-tracks-capacity]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
