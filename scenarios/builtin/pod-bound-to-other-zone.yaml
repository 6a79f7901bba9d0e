# The autoscaler takes every new node of a pool to be in the zone of the node that it copies. The report
# gives the pool of several zones with one node, and the pod whose disk is in zone 3. The rest is chosen.
version: 1
name: pod-bound-to-other-zone
about: A pod whose disk is in zone 3 gets no node from a pool that spans three zones.
source: https://github.com/Azure/AKS/issues/2187
duration: 1h

autoscaler:
  release: 1.36.1

pools:
  - {name: workers, min: 1, max: 10, vms: 1, zones: [1, 2, 3]}

workloads:
  - {name: db, replicas: 0, cpu: 1, zones: [3]}

events:
  - {name: demand, at: 63s, do: scale, replicas: 1}

expect:
  violates: [pods-get-nodes]

variants:
  - name: pool-for-the-zone
    set: {pools.zone3: {max: 10, zones: [3]}}
  - name: node-in-the-zone
    set: {pools.workers.vms: 3, pools.workers.min: 3}
