durration: 1h
autoscaler:
  release: 1.28.66
  provider: vms
  flags: {scan-intervall: 10s}
  config: {vmssCacheTLL: 60}
pools:
  - {name: workers, maxx: 5, vms:3}
workloads:
  - {name: web, pools: [wrokers]}
events:
  - {at: 1m, do: scael, replicas: 3}
  - {at: 1m, do: scale, workload: wbe, replicas: 3}
faults:
  - {api: deleteInstance, effect: fail}
  - {api: deleteInstances, effect: fial}
invariants: {pods-get-node: off}
expect: {violates: [size-below-min], scores: {vmHour: 1}}
"\e[2J": 1
