duration: 1h
pools:
  - {name: workers, max: 5}
azure: {<<: {client: sdk}, [a]: 1}
