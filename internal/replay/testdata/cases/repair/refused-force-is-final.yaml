# A forced delete that Azure refuses is not sent again unforced.
#
#> reaches:
#>   - "repair: a delete is forced"
#>   - "repair: the delete of failed VMs is refused"
#> dependsOn: [enableFastDeleteOnFailedProvisioning]
#> story:
#>   - 10s delete 1
duration: 15s
autoscaler:
  release: 1.36.1
  flags: {force-delete-failed-nodes: true}
  config: {enableFastDeleteOnFailedProvisioning: true}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1, failedVMs: 1}
faults:
  - {api: deleteInstances, effect: reject}
