# The files in this folder must open, and mean the same, in every later version. Never edit one; add another.
duration: 1h
pools: [{max: 3}]
workloads: [{}]
faults: [{api: listVMs, effect: reject}]
