# An edit of a pool ends the process before its next iteration. Its successor fills the new minimum.
#
#> reaches:
#>   - "process: it exits as a pool was edited"
#> dependsOn: [ExitsOnPoolEdit]
#> story:
#>   - 1m10s exit
#>   - 1m21s put 4
autoscaler:
  release: aks-1.33
azure:
  client: instant
duration: 3m
pools:
  - {name: pool, min: 1, max: 20, vms: 2}
events:
  - {at: 63s, do: setBounds, min: 4}
