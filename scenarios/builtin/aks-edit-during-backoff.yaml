# A refused scale-up backs the pool off for five minutes. An edit of the pool ends the process, and its
# successor knows of no backoff, so it sends a capacity of 4 at once. Derived from the source of AKS's
# fork, which was never run.
version: 1
name: aks-edit-during-backoff
about: Editing a pool restarts AKS's autoscaler, which forgets its backoff.
duration: 15m

autoscaler:
  release: aks-1.32

pools:
  - {name: workers, min: 1, max: 20, vms: 2}

workloads:
  - {name: web, replicas: 2, cpu: 3}

events:
  - {name: demand, at: 63s, do: scale, replicas: 4}
  - {name: edit, at: 2m3s, do: setBounds, min: 4}

faults:
  - {name: no-room, api: setCapacity, effect: reject, code: AllocationFailed, times: 1}

expect:
  violates: []
  scores: {restarts: 1}

variants:
  - name: no-edit
    about: The pods wait out the backoff.
    set: {events.edit: null}
    expect: {violates: [], scores: {restarts: 0}}
