# The fields of managed AKS, which version 1 gained after its first release.
duration: 1h
autoscaler: {release: aks-1.33}
azure: {startTime: 40s}
pools: [{max: 5, scaleDownMode: Deallocate, deallocatedVMs: 2}]
events:
  - {at: 1m, do: setBounds, min: 1, max: 4}
  - {at: 5m, do: upgrade, surge: 33%}
faults:
  - {api: deallocate, effect: fail}
  - {api: start, effect: reject}
