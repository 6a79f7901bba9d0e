# No fault is needed. The main loop's part in a deletion ends when Azure accepts the call, and from
# then on only the provider's size protects the minimum. The proposal leaves that size as it was, so
# the next loop removes the other node too. The loop recording max-and-min-strict shows the same in
# released code, where strictCacheUpdates puts the subtraction off.
version: 1
name: late-decrement-crosses-min
about: With decrement-on-success, the scale-down of an idle pool takes it below its minimum.
duration: 15m

autoscaler:
  release: 1.31.5
  patches: [decrement-on-success]

pools:
  - {name: workers, min: 1, max: 2, vms: 2}

expect:
  violates: [size-not-below-min, capacity-within-bounds]

variants:
  - {name: no-patch, set: {autoscaler.patches: []}}
  - name: strict
    set: {autoscaler.patches: [], autoscaler.config.strictCacheUpdates: true}
    expect: {violates: [capacity-within-bounds]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
