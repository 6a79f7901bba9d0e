count: 5
enableAutoScaling: true
maxCount: 9
minCount: 1
name: apps
orchestratorVersion: "1.33"
scaleSetPriority: null
vmSize: Standard_F16s_v2
