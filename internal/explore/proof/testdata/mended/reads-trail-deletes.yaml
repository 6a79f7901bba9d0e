version: 1
about: Deletes go on for minutes and calls are slow, so each size is out of date when it is read.
autoscaler: {release: 1.36.1, patches: [guarded]}
duration: 20m
azure:
  callTime: 4s
pools:
  - {name: b, max: 1, vms: 0}
events:
  - {at: 0s, do: setCapacity, capacity: 23}
faults:
  - {api: deleteInstances, effect: lostReply}
