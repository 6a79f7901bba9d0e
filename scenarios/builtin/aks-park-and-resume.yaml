# Deallocate mode with nothing wrong. Three of five VMs are parked, which leaves the capacity at 5 and the
# target at 2. Four more pods then start all three, and a PUT of 6 adds the fourth. Derived from the
# source of AKS's fork, which was never run.
version: 1
name: aks-park-and-resume
about: AKS parks three idle VMs, and later starts them again before it creates a new one.
duration: 30m

autoscaler:
  release: aks-1.33

pools:
  - {name: workers, min: 1, max: 20, vms: 5, scaleDownMode: Deallocate}

workloads:
  - {name: web, replicas: 5, cpu: 3}

events:
  - {name: lull, at: 1m, do: scale, replicas: 2}
  - {name: demand, at: 20m3s, do: scale, replicas: 6}

expect:
  violates: []

variants:
  - name: delete-mode
    about: The three VMs are deleted, and four new ones take longer to come.
    set: {pools.workers.scaleDownMode: Delete}
