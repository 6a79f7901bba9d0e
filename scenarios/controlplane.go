package scenarios

import (
	"net/netip"
	"slices"
	"strconv"
	"time"
)

// The clients of the API server, whose links a fault or a sidecar can cut.
const (
	AutoscalerClient    = "autoscaler"
	PodAutoscalerClient = "podAutoscaler"
)

// Mesh is a service mesh, whose sidecars can stand between a client and the API server.
type Mesh struct {
	Injection  bool      `yaml:"injection" doc:"Whether pods that ask for a sidecar get one."`
	APIAddress string    `yaml:"apiAddress" doc:"The service address of the API server."`
	APIOutside bool      `yaml:"apiOutside" doc:"Whether that address leads out of the cluster, as on AKS. A sidecar cannot follow it there."`
	Sidecars   []Sidecar `yaml:"sidecars" doc:"The pods that ask for a sidecar."`
}

// Sidecar is the proxy in the pods of one client or workload.
type Sidecar struct {
	Name   string   `yaml:"name" doc:"Whose pods have it: autoscaler, podAutoscaler or a workload."`
	Ranges []string `yaml:"includeOutboundIPRanges" doc:"The ranges whose traffic it intercepts, such as 10.244.0.0/16; none means all."`
}

// ProviderIDs are the beginnings of the provider IDs of single machines, up to
// the resource group. The providers agentPool and clusterAPI have them.
type ProviderIDs struct {
	Machine string `yaml:"machine" doc:"As the provider lists a machine."`
	Node    string `yaml:"node" doc:"As a node has it."`
	NewNode string `yaml:"newNode" doc:"As a node has it that registers during the run, if that is different."`
}

const defaultProviderID = "azure:///subscriptions/0/resourceGroups/cluster"

// LoadStep is the load on a workload from one time on.
type LoadStep struct {
	At       time.Duration `yaml:"at" doc:"When this load begins."`
	Requests int           `yaml:"requests" doc:"The number of concurrent requests."`
}

// PodAutoscaler is the version of Knative's autoscaler that follows a workload's load.
type PodAutoscaler string

// The pod autoscalers.
const (
	Knative011  PodAutoscaler = "v0.1.1"
	Knative020  PodAutoscaler = "v0.2.0"
	KnativeMain PodAutoscaler = "main"
)

var podAutoscalers = []PodAutoscaler{Knative011, Knative020, KnativeMain}

func defaultKubernetes() Kubernetes {
	return Kubernetes{
		RegisterTime:   Exactly(30 * time.Second),
		TolerationTime: 5 * time.Minute, // kube-apiserver's default-not-ready-toleration-seconds
		Mesh:           Mesh{Injection: true, APIAddress: "10.0.0.1", APIOutside: true},
		ProviderIDs:    ProviderIDs{Machine: defaultProviderID, Node: defaultProviderID},
	}
}

func (v *validator) controlPlane() {
	s, usual := v.s, defaultKubernetes()
	if s.Autoscaler.Provider == VMSS && s.Kubernetes.ProviderIDs != usual.ProviderIDs {
		v.fail("kubernetes.providerIDs", "has no meaning for the provider vmss, whose IDs always match")
	}
	for i := range v.each("pools", len(s.Pools)) {
		if s.Pools[i].CapacityAnnotations && s.Autoscaler.Provider != ClusterAPI {
			v.fail("capacityAnnotations", "has a meaning only for the provider clusterAPI")
		}
	}
	for i := range v.each("workloads", len(s.Workloads)) {
		v.load(&s.Workloads[i])
	}
	for i := range v.each("faults", len(s.Faults)) {
		if f := &s.Faults[i]; f.Client != "" && oneOf(v, "client", f.Client, []string{AutoscalerClient, PodAutoscalerClient}) &&
			f.Client == PodAutoscalerClient &&
			!slices.ContainsFunc(s.Workloads, func(w Workload) bool { return len(w.Load) > 0 }) {
			v.fail("client", "no workload has a load, so there is no pod autoscaler")
		}
	}
	if mesh := &s.Kubernetes.Mesh; len(mesh.Sidecars) > 0 || mesh.APIAddress != usual.Mesh.APIAddress {
		v.mesh(mesh)
	}
}

func (v *validator) load(w *Workload) {
	if w.PodAutoscaler != "" && oneOf(v, "podAutoscaler", w.PodAutoscaler, podAutoscalers) && len(w.Load) == 0 {
		v.fail("podAutoscaler", "needs a load to follow").given("load")
	}
	if len(w.Load) > maxEvents {
		v.fail("load", "%d steps are past the limit of %d", len(w.Load), maxEvents)
		return
	}
	for i, step := range w.Load {
		switch {
		case step.At < 0 || step.At > maxTime || i > 0 && step.At <= w.Load[i-1].At:
			v.fail("load", "the times of the steps must rise, from 0 on").under(strconv.Itoa(i))
		case step.Requests < 0 || step.Requests > maxRequests:
			v.fail("load", "%d requests are negative or past the limit of %d", step.Requests, maxRequests).under(strconv.Itoa(i))
		}
	}
}

func (v *validator) mesh(m *Mesh) {
	if _, err := netip.ParseAddr(m.APIAddress); err != nil {
		v.fail("kubernetes.mesh.apiAddress", "%q is not an IP address", m.APIAddress)
	}
	owners := append([]string{AutoscalerClient, PodAutoscalerClient}, v.workloads.all...)
	for i, sidecar := range m.Sidecars {
		key := "kubernetes.mesh.sidecars." + strconv.Itoa(i)
		oneOf(v, key+".name", sidecar.Name, owners)
		for _, r := range sidecar.Ranges {
			if _, err := netip.ParsePrefix(r); err != nil {
				v.fail(key+".includeOutboundIPRanges", "%q is not a range such as 10.244.0.0/16", r)
			}
		}
	}
}
