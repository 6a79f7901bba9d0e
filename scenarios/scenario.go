// Package scenarios is the scenario file format, and the built-in scenarios.
//
// A Scenario always holds every value, defaults included. Start from [New],
// [NewPool] and [NewFault] to build one in Go.
package scenarios

import "time"

// Scenario is a cluster, what happens to it, and what should come of that.
type Scenario struct {
	Version    int                 `yaml:"version"`
	Name       string              `yaml:"name"`
	About      string              `yaml:"about"`
	Source     string              `yaml:"source"`
	Duration   time.Duration       `yaml:"duration"`
	Seed       uint64              `yaml:"seed"`
	Autoscaler Autoscaler          `yaml:"autoscaler"`
	Azure      Azure               `yaml:"azure"`
	Kubernetes Kubernetes          `yaml:"kubernetes"`
	Pools      []Pool              `yaml:"pools"`
	Workloads  []Workload          `yaml:"workloads"`
	Events     []Event             `yaml:"events"`
	Faults     []Fault             `yaml:"faults"`
	Invariants map[Invariant]Bound `yaml:"invariants"`
	Expect     *Expect             `yaml:"expect"`
	Variants   []Variant           `yaml:"variants"`
}

// New returns a scenario with the defaults of version 1, and no duration or pool.
func New() *Scenario {
	return &Scenario{
		Version:    1,
		Seed:       1,
		Autoscaler: Autoscaler{Release: "1.36.1", Provider: VMSS, LoopTime: time.Millisecond, LivenessProbe: true},
		Azure:      defaultAzure(),
		Kubernetes: Kubernetes{RegisterTime: Exactly(30 * time.Second)},
	}
}

// Autoscaler is the cluster-autoscaler and its settings.
type Autoscaler struct {
	Release  string            `yaml:"release"`
	Provider Provider          `yaml:"provider"`
	Flags    map[string]string `yaml:"flags"`
	Config   map[string]string `yaml:"config"`
	Patches  []string          `yaml:"patches"`
	// LoopTime is how long an iteration takes, apart from its calls.
	LoopTime time.Duration `yaml:"loopTime"`
	// LivenessProbe is the Helm chart's probe: three failures, 10 s apart.
	LivenessProbe bool `yaml:"livenessProbe"`
	// Managed says that AKS runs the autoscaler, so only the profile's keys can be changed.
	Managed bool `yaml:"managed"`
}

// Provider is the kind of node group.
type Provider string

// The providers.
const (
	VMSS       Provider = "vmss"
	AgentPool  Provider = "agentPool"
	ClusterAPI Provider = "clusterAPI"
)

// Kubernetes is the cluster's own timing.
type Kubernetes struct {
	// RegisterTime runs from a VM's start until its node appears, Ready.
	RegisterTime Range `yaml:"registerTime"`
	// GhostTime is how long the node of a VM that Azure evicted stays, NotReady.
	GhostTime time.Duration `yaml:"ghostTime"`
}

// Range is a time that is drawn anew at each use, from Min to Max.
type Range struct{ Min, Max time.Duration }

// Exactly returns the range that holds only d.
func Exactly(d time.Duration) Range { return Range{d, d} }

// MilliCPU is an amount of CPU, in thousandths of a core.
type MilliCPU int64

// Bytes is an amount of memory.
type Bytes int64

// Workload is a ReplicaSet.
type Workload struct {
	Name     string   `yaml:"name"`
	Replicas int      `yaml:"replicas"`
	CPU      MilliCPU `yaml:"cpu"`
	Memory   Bytes    `yaml:"memory"`
	// Pools are those that its pods may run in; none means any.
	Pools           []string      `yaml:"pools"`
	TerminationTime time.Duration `yaml:"terminationTime"`
}

// Event is something that happens at a given time. An empty Pool or Workload
// means the only one.
type Event struct {
	Name     string        `yaml:"name"`
	At       time.Duration `yaml:"at"`
	Do       Action        `yaml:"do"`
	Workload string        `yaml:"workload"`
	Replicas int           `yaml:"replicas"`
	Pool     string        `yaml:"pool"`
	Capacity int           `yaml:"capacity"`
	IDs      []int32       `yaml:"ids"`
	// Count takes that many of the nodes or VMs that it can change, highest ids first.
	Count int `yaml:"count"`
}

// Action is what an event does.
type Action string

// The actions.
const (
	DoScale       Action = "scale"
	DoSetCapacity Action = "setCapacity"
	DoNotReady    Action = "notReady"
	DoReady       Action = "ready"
	DoEvict       Action = "evict"
	DoRestart     Action = "restart"
)
