package kubeapi

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Shapes is what never changes in a cluster.
type Shapes struct {
	Pools     []Pool
	Workloads []Workload
}

// NodeSpec is what the nodes of a pool are like, or are taken to be.
type NodeSpec struct {
	Pool                  int
	Capacity, Allocatable Resources
	// Labels are those besides the usual ones, which follow from Name and VMSize.
	Labels       map[string]string
	Name, VMSize string
	Taints       []scenarios.Taint
}

// Label returns the value of a label, other than one for a zone or a region.
func (n *NodeSpec) Label(key string) (value string, found bool) {
	if value, found = n.Labels[key]; found {
		return value, true
	}
	switch key {
	case "agentpool", "kubernetes.azure.com/agentpool":
		return n.Name, true
	case "node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type":
		return n.VMSize, n.VMSize != ""
	case OSLabel, "beta." + OSLabel:
		return "linux", true
	case ArchLabel, "beta." + ArchLabel:
		return "amd64", true
	}
	return "", false
}

// UsualLabels are the keys for which [NodeSpec.Label] has a value of its own.
var UsualLabels = [...]string{
	"agentpool", "kubernetes.azure.com/agentpool", "node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type",
	OSLabel, "beta." + OSLabel, ArchLabel, "beta." + ArchLabel,
}

// The usual labels that a pool may give another value.
const (
	OSLabel   = "kubernetes.io/os"
	ArchLabel = "kubernetes.io/arch"
)

// Pool is the real nodes of a pool.
type Pool struct {
	NodeSpec
	// Zones has NoZone alone if it has none.
	Zones ZoneSet
	// DaemonSets is what their pods request on a node of each zone. It is nil if there are none.
	DaemonSets *[Zones]Resources
	// Spread is the workloads for whose spread its nodes count, if they are in one of its zones.
	Spread []int32
}

// DaemonSetsOn returns what the DaemonSets' pods on a node request.
func (p *Pool) DaemonSetsOn(n *Node) Resources {
	if p.DaemonSets == nil || n.LacksDaemonSets {
		return Resources{}
	}
	return p.DaemonSets[n.Zone]
}

// AllocatableOn returns what a node can allocate as it is now.
func (p *Pool) AllocatableOn(n *Node) Resources {
	allocatable := p.Allocatable
	if n.AwaitsGPUs {
		allocatable.GPUs = 0
	}
	return allocatable
}

// FreeOn returns what a node has left for more pods.
func (p *Pool) FreeOn(n *Node) Resources {
	if p.DaemonSets == nil && !n.AwaitsGPUs {
		return p.Allocatable.Minus(1, n.Used)
	}
	return p.AllocatableOn(n).Minus(1, p.DaemonSetsOn(n)).Minus(1, n.Used).Max(Resources{})
}

// Misfit returns why a pod of the workload cannot run on an empty node of the pool, in any of its zones.
func (p *Pool) Misfit(w *Workload) (misfit history.Misfit) {
	for zone := range p.Zones.All() {
		here := w.Misfit(&p.NodeSpec, zone, p.FreeOn(&Node{Zone: zone}))
		if here.Kind == history.Fits {
			return here
		}
		if here.Kind > misfit.Kind { // the filter that it came furthest to
			misfit = here
		}
	}
	return misfit
}

// Workload is what each of its pods asks for.
type Workload struct {
	Spec    *scenarios.Workload
	Request Resources
	// Named are the pools that its key of that name allows, and Pools those of them whose real nodes
	// have its labels, one of its zones, and no taint that keeps it away. Both ascend.
	Named, Pools []int
	// Selector is its nodeSelector in order, without the labels that Zones stands for.
	Selector []Label
	Zones    ZoneSet
	Priority int32
	// System says that it is in kube-system, with no budget and not marked safe to evict.
	System                             bool
	OnePerNode, SpreadZones, DaemonSet bool
}

// Label is a label of a node.
type Label struct{ Key, Value string }

// Selects returns why the workload's affinity and selector do not match a node, zones apart.
func (w *Workload) Selects(n *NodeSpec) history.Misfit {
	// Without affinity each pool is at its own index, and needs no search.
	if n.Pool >= len(w.Named) || w.Named[n.Pool] != n.Pool {
		if _, named := slices.BinarySearch(w.Named, n.Pool); !named {
			return history.Misfit{Kind: history.OtherPool}
		}
	}
	for _, label := range w.Selector {
		if value, found := n.Label(label.Key); !found || value != label.Value {
			return history.Misfit{Kind: history.LacksLabel, Key: label.Key, Value: label.Value}
		}
	}
	return history.Misfit{}
}

// Refuses returns why no pod of the workload may run on such a node, whatever else runs there.
func (w *Workload) Refuses(n *NodeSpec, zone Zone) history.Misfit {
	if misfit := w.Selects(n); misfit.Kind != history.Fits {
		return misfit
	}
	for _, t := range n.Taints {
		tolerated := slices.Contains(w.Spec.Tolerations, t.Key) ||
			slices.Contains(w.Spec.Tolerations, scenarios.AnyTaint)
		if !tolerated && t.Effect != scenarios.PreferNoSchedule {
			return history.Misfit{Kind: history.Tainted, Key: t.Key, Value: t.Value}
		}
	}
	if !w.Zones.Has(zone) {
		return history.Misfit{Kind: history.OtherZone, Free: int64(zone)}
	}
	return history.Misfit{}
}

// Misfit is Refuses and Fit together, for one pod.
func (w *Workload) Misfit(n *NodeSpec, zone Zone, free Resources) history.Misfit {
	misfit := w.Refuses(n, zone)
	switch asked := w.Request; {
	case misfit.Kind != history.Fits || w.Fit(free, 1) > 0:
		return misfit
	case asked.GPUs > free.GPUs:
		return history.Misfit{Kind: history.TooFewGPUs, Asked: asked.GPUs, Free: free.GPUs}
	case asked.CPU > free.CPU:
		return history.Misfit{Kind: history.TooLittleCPU, Asked: asked.CPU, Free: free.CPU}
	case asked.Memory > free.Memory:
		return history.Misfit{Kind: history.TooLittleMemory, Asked: asked.Memory, Free: free.Memory}
	default:
		return history.Misfit{Kind: history.TooFewPodSlots, Asked: asked.Pods, Free: free.Pods}
	}
}

// DaemonSetsFor returns what the DaemonSets of those priorities request on such a node.
func (s *Shapes) DaemonSetsFor(n *NodeSpec, zone Zone, of Priorities) (sum Resources) {
	for i := range s.Workloads {
		if w := &s.Workloads[i]; w.DaemonSet && of.Has(w.Priority) && w.Refuses(n, zone).Kind == history.Fits {
			sum = sum.Plus(1, w.Request)
		}
	}
	return sum
}

// WithDaemonSets returns the shapes, with only the DaemonSets of those priorities on the nodes.
func (s *Shapes) WithDaemonSets(of Priorities) *Shapes {
	with := &Shapes{Pools: slices.Clone(s.Pools), Workloads: s.Workloads}
	for i := range with.Pools {
		p := &with.Pools[i]
		var requests [Zones]Resources
		for zone := range p.Zones.All() {
			requests[zone] = s.DaemonSetsFor(&p.NodeSpec, zone, of)
		}
		if p.DaemonSets = nil; requests != [Zones]Resources{} {
			p.DaemonSets = &requests
		}
	}
	return with
}
