# Knative's autoscaler runs with an Istio sidecar that intercepts all of its traffic, and on AKS
# the API server's address leads out of the cluster. It never gets its first lists, so it never
# makes a decision, and no pod is ever pending. The report gives no load; this one is chosen.
version: 1
name: sidecar-cutoff
about: A sidecar cuts the pod autoscaler off from the API server, so one replica takes any load.
source: https://github.com/knative/serving/issues/1730
duration: 20m

autoscaler:
  release: 1.28.6

kubernetes:
  mesh:
    apiAddress: 10.0.0.1
    apiOutside: true
    sidecars: [{name: podAutoscaler}, {name: service}]

pools:
  - {name: workers, min: 1, max: 10, vms: 1}

workloads:
  - name: service
    replicas: 1
    cpu: 1
    podAutoscaler: v0.2.0
    load: [{at: 1m, requests: 500}, {at: 6m, requests: 0}]

expect:
  violates: [replicas-track-load]
  scores: {restarts: 0, podMinutesPending: 0}

variants:
  - name: no-sidecar
    set: {kubernetes.mesh.sidecars.podAutoscaler: null}
  - name: api-address-left-out
    set: {kubernetes.mesh.sidecars.podAutoscaler.includeOutboundIPRanges: [10.244.0.0/16]}
  - name: no-injection
    set: {kubernetes.mesh.injection: false}
  - name: api-inside
    about: As on minikube.
    set: {kubernetes.mesh.apiOutside: false}
  - name: network-config-map
    about: Knative's own setting for the ranges reaches only the service's pods, and is no cure.
    set: {kubernetes.mesh.sidecars.service.includeOutboundIPRanges: [10.244.0.0/16]}
    expect: {violates: [replicas-track-load]}
  - name: knative-main
    set: {kubernetes.mesh.injection: false, workloads.service.podAutoscaler: main}
