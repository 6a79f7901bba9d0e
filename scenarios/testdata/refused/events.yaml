duration: 1h
pools: [{name: a, max: 5}, {name: b, max: 5}]
workloads: [{name: web}]
events:
  - {at: 1m, do: scale}
  - {do: restart, pool: a}
  - {at: -1m, do: setCapacity, capacity: 3}
  - {at: 1m, do: notReady, pool: a}
  - {at: 1m, do: evict, pool: a, ids: [1], count: 1}
  - {at: 1m, do: ready, pool: a, count: 0}
  - scale
