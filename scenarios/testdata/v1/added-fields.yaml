# The fields that version 1 gained after its first release. The other files stay as that release read them.
duration: 1h
azure: {spotQuotaCores: 40}
kubernetes: {tolerationTime: 0s}
pools: [{max: 3}]
events: [{at: 1m, do: restart, samePod: true}]
