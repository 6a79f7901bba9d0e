# No fault, and default settings. A delete takes one off the believed size, but Azure's capacity falls only
# when the VM is gone. The size is then taken again from a cached list that still counts that VM, so the main
# loop finds a node to spare that is not there. The whole real 1.36.1 sends the same deletes, to the second.
version: 1
name: fault-free-below-min
about: With no fault and default settings, a scale-down takes 3 VMs to 0, with a minimum of 1.
duration: 15m

autoscaler:
  release: 1.36.1

pools:
  - {name: workers, min: 1, max: 3, vms: 3}

workloads:
  - {name: web, replicas: 2, cpu: 3}

events:
  - {name: idle, at: 2m, do: scale, replicas: 0}

expect:
  violates: [capacity-within-bounds]

variants:
  - name: demand-falls-later
    about: The size is right again by the time that the other two nodes are due.
    set: {events.idle.at: 3m}
  - name: capacity-drops-at-once
    about: Azure lowers the capacity as it accepts a delete, so no list counts a VM that is going.
    set: {azure.capacityDrops: onAccept}
  - name: decrement-on-success
    set: {autoscaler.patches: [decrement-on-success]}
    expect: {violates: [size-not-below-min, capacity-within-bounds]}
  - name: invalidate-both-caches
    set: {autoscaler.patches: [invalidate-both-caches]}
    expect: {violates: [capacity-within-bounds]}
  - {name: guarded, set: {autoscaler.patches: [guarded]}}
