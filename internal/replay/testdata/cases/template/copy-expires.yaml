# Once the copy of the last node has expired, the guess lacks the label and the pool stays empty.
#
#> reaches:
#>   - "template: the copy of a node expires"
#> dependsOn: [node-info-cache-expire-time]
#> story:
#>   - 10m15s delete 1
duration: 20m
autoscaler:
  release: 1.31.5
  flags: {node-info-cache-expire-time: 5m}
azure:
  client: instant
pools:
  - {max: 3, vms: 1, labels: {team: a}}
workloads:
  - {cpu: 1, nodeSelector: {team: a}}
events:
  - {at: 19m, do: scale, replicas: 1}
