# The autoscaler keeps a copy of a pool's last node, in memory. So a missing tag goes unnoticed until
# it restarts while the pool is empty. The recording zero-after-restart shows the real code doing this.
version: 1
name: restart-loses-template
about: A pool that has always grown from zero stops doing so after a restart of the autoscaler.
duration: 80m

autoscaler:
  release: 1.36.1

pools:
  - {name: system, min: 2, max: 2}
  - {name: batch, min: 0, max: 10, vms: 1, labels: {team: data}}

workloads:
  - {name: etl, replicas: 0, cpu: 3, nodeSelector: {team: data}}

events:
  - {name: rollout, at: 15m, do: restart}
  - {name: demand, at: 20m3s, do: scale, replicas: 3}

expect:
  violates: [pods-get-nodes]

variants:
  - name: no-restart
    set: {events.rollout: null}
  - name: tagged
    set: {pools.batch.tags: {k8s.io_cluster-autoscaler_node-template_label_team: data}}
