# A healthy cluster, and a good file to start your own from. One pod fills a node.
version: 1
name: up-and-down
about: With no fault, the pool follows its workload from 2 nodes to 20 and back to 2.
duration: 1h

autoscaler:
  release: 1.28.6

azure:
  client: instant

pools:
  - {name: workers, min: 1, max: 30, vms: 2}

workloads:
  - {name: web, replicas: 2, cpu: 3}

events:
  - {name: up, at: 63s, do: scale, replicas: 20}
  - {name: down, at: 15m3s, do: scale, replicas: 2}

expect:
  violates: []
  scores: {vmsLost.autoscaler: 0}
