duration: 1h
pools:
  - {name: workers, max: 5}
faults:
  - {api: listVMs, effect: lostReply}
  - {api: deleteInstances, effect: slow}
  - {api: deleteInstances, effect: fail, leaves: nothing}
  - {api: getScaleSet, effect: wrong}
  - {api: poll, effect: reject, count: 2, status: 42}
  - {api: poll, effect: hang, from: 5m, until: 1m}
  - {api: kubernetes, effect: drop, lasts: 5s}
  - {api: kubernetes, effect: drop, trigger: scaleOperation}
  - {effect: reject}
