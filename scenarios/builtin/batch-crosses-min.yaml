# DeleteNodes compares the size with the minimum once, whatever the number of VMs. The loop
# recording of the same name shows it.
version: 1
name: batch-crosses-min
about: One delete of three failed VMs takes the size from 4 to 1, with a minimum of 3.
duration: 5m

autoscaler:
  release: 1.36.1
  config: {enableFastDeleteOnFailedProvisioning: true}

pools:
  - {name: workers, min: 3, max: 10, vms: 1, failedVMs: 3}

expect:
  violates: [size-not-below-min]

variants:
  - name: decrement-on-success
    set: {autoscaler.patches: [decrement-on-success]}
    expect: {violates: [size-not-below-min]}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [size-not-below-min]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
