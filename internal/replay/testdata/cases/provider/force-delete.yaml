# enableForceDelete forces each delete, and repeats it unforced if that is not allowed.
#
#> reaches:
#>   - "vmss: a forced delete is repeated unforced"
#> dependsOn: [enableForceDelete, scale-down-unneeded-time]
#> story:
#>   - 1m15s delete 1 ×2
duration: 90s
autoscaler:
  release: 1.36.1
  flags: {scale-down-unneeded-time: 1m}
  config: {enableForceDelete: true}
azure:
  client: instant
pools:
  - {name: pool, max: 9, vms: 1}
faults:
  - {api: deleteInstances, effect: reject, times: 1, code: OperationNotAllowed}
