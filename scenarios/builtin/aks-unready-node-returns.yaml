# A NotReady node is scaled down. AKS's fork takes it for parked already, and removes its taint while the
# deallocation still runs. The node recovers in that minute, gets a pod, and is shut down under it. Derived
# from the source of the fork, which was never run. That a VM works on until its deallocation ends is assumed.
version: 1
name: aks-unready-node-returns
about: In Deallocate mode, a NotReady node that recovers while it is being parked gets a pod. No provider can stop that.
duration: 30m

autoscaler:
  release: aks-1.33
  patches: [guarded]

pools:
  - {name: workers, min: 0, max: 1, vms: 1, scaleDownMode: Deallocate}

workloads:
  - {name: web, replicas: 0, cpu: 3}

events:
  - {at: 0s, do: notReady, count: 1}
  - {at: 20m50s, do: scale, replicas: 1}
  - {name: recovery, at: 21m, do: ready, count: 1}

expect:
  violates: [no-undrained-loss]

variants:
  - name: delete-mode
    about: The taint stays.
    set: {pools.workers.scaleDownMode: Delete}
