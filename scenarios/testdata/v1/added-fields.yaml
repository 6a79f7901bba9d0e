# The fields that version 1 gained after its first release. The other files stay as that release read them.
duration: 1h
azure: {spotQuotaCores: 40}
kubernetes: {tolerationTime: 0s}
pools: [{max: 3}]
events: [{at: 1m, do: restart, samePod: true, crash: true}]
imported:
  guesses: [pools.pool.min]
  caveats: [A constraint was left out.]
  log: {start: "2026-11-17 09:00:00", compared: 4, followed: 3, departs: 5m, difference: the log scales up, checksum: "0"}
