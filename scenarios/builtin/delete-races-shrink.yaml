# No provider can prevent this. Azure offers no If-Match on the delete of an instance, and the
# other writer's PUT lands after the last read and before the delete.
version: 1
name: delete-races-shrink
about: Someone shrinks a pool to its minimum while a delete is on its way, which then takes the last VM.
duration: 15m

autoscaler:
  release: 1.36.1
  patches: [guarded]

azure:
  callTime: 2s
  deleteTime: 1s

pools:
  - {name: workers, min: 1, max: 2, vms: 2}

events:
  - {name: shrink, at: 10m28s, do: setCapacity, capacity: 1}

expect:
  violates: [capacity-within-bounds]

variants:
  - {name: shrink-is-seen, set: {events.shrink.at: 10m24s}}
