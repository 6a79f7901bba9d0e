// Package scenarios is the scenario file format, and the built-in scenarios.
//
// A Scenario always holds every value, defaults included. Start from [New],
// [NewPool] and [NewFault] to build one in Go.
package scenarios

import "time"

// Scenario is a cluster, what happens to it, and what should come of that.
type Scenario struct {
	Version    int                 `yaml:"version" doc:"The version of this format."`
	Name       string              `yaml:"name" doc:"What results call the scenario."`
	About      string              `yaml:"about" doc:"What it shows, in a sentence or two."`
	Source     string              `yaml:"source" doc:"Where it comes from, such as the address of a report."`
	Duration   time.Duration       `yaml:"duration" doc:"How much time is simulated."`
	Seed       uint64              `yaml:"seed" doc:"Decides every random draw."`
	Autoscaler Autoscaler          `yaml:"autoscaler" doc:"The cluster-autoscaler and its settings."`
	Azure      Azure               `yaml:"azure" doc:"How Azure behaves when no fault applies."`
	Kubernetes Kubernetes          `yaml:"kubernetes" doc:"How the cluster itself behaves."`
	Pools      []Pool              `yaml:"pools" doc:"The node groups."`
	Workloads  []Workload          `yaml:"workloads" doc:"The pods that ask for nodes."`
	Events     []Event             `yaml:"events" doc:"What happens, and when."`
	Faults     []Fault             `yaml:"faults" doc:"The calls that go wrong. The first match wins."`
	Invariants map[Invariant]Bound `yaml:"invariants" doc:"Sets an invariant's bound, or turns it off."`
	Expect     *Expect             `yaml:"expect" doc:"What a run should give. Without it, no violation is expected."`
	Variants   []Variant           `yaml:"variants" doc:"The same world with something changed: control cases."`
	Imported   *Imported           `yaml:"imported" doc:"What simrun import guessed, and how the replay compared with the log."`
}

// New returns a scenario with the defaults of version 1, and no duration or pool.
func New() *Scenario {
	return &Scenario{
		Version:    1,
		Seed:       1,
		Autoscaler: Autoscaler{Release: "1.36.1", Provider: VMSS, LoopTime: time.Millisecond, LivenessProbe: true},
		Azure:      defaultAzure(),
		Kubernetes: defaultKubernetes(),
	}
}

// Autoscaler is the cluster-autoscaler and its settings.
type Autoscaler struct {
	Release       string            `yaml:"release" doc:"The upstream release. A bare 1.31 is its newest patch, and aks-1.31 what AKS ships for that minor."`
	Provider      Provider          `yaml:"provider" doc:"The kind of node group."`
	Flags         map[string]string `yaml:"flags" doc:"Command-line flags, as upstream spells them."`
	Config        map[string]string `yaml:"config" doc:"Keys of the Azure provider's config file."`
	Patches       []string          `yaml:"patches" doc:"Candidate fixes, on top of the release."`
	LoopTime      time.Duration     `yaml:"loopTime" doc:"How long an iteration takes, apart from its calls."`
	LivenessProbe bool              `yaml:"livenessProbe" doc:"Whether the Helm chart's probe runs: three failures, 10 s apart."`
	Managed       bool              `yaml:"managed" doc:"AKS runs the autoscaler: its fork of the release, with its settings."`
}

// Provider is the kind of node group.
type Provider string

// The providers.
const (
	VMSS       Provider = "vmss"
	AgentPool  Provider = "agentPool"
	ClusterAPI Provider = "clusterAPI"
)

// Kubernetes is how the cluster itself behaves.
type Kubernetes struct {
	RegisterTime   Range         `yaml:"registerTime" doc:"From a VM's start until its node appears, Ready."`
	TolerationTime time.Duration `yaml:"tolerationTime" doc:"How long pods stay on a NotReady node before they are replaced."`
	GhostTime      time.Duration `yaml:"ghostTime" doc:"How long the node of a VM that was deleted or evicted stays, NotReady."`
	ProviderIDs    ProviderIDs   `yaml:"providerIDs" doc:"How provider IDs begin, for the providers agentPool and clusterAPI."`
	WakeUps        WakeUps       `yaml:"wakeUps" doc:"How unschedulable pods wake a loop with frequent-loops-enabled."`
	Mesh           Mesh          `yaml:"mesh" doc:"The sidecars that can stand between a client and the API server."`
}

// WakeUps is how unschedulable pods wake the main loop. If empty, it is Informers.
type WakeUps string

// The ways to wake it.
const (
	// Informers: a burst of pods wakes two iterations, and a start is woken by pods that were just marked.
	Informers WakeUps = "informers"
	// Merged: a burst wakes one iteration and a start none, as in the recordings.
	Merged WakeUps = "merged"
)

// Range is a time that is drawn anew at each use, from Min to Max.
type Range struct{ Min, Max time.Duration }

// Exactly returns the range that holds only d.
func Exactly(d time.Duration) Range { return Range{d, d} }

// MilliCPU is an amount of CPU, in thousandths of a core.
type MilliCPU int64

// Bytes is an amount of memory.
type Bytes int64

// Event is something that happens at a given time. An empty Pool or Workload
// means the only one.
type Event struct {
	Name     string        `yaml:"name" doc:"What paths call it."`
	At       time.Duration `yaml:"at" doc:"When it happens, from the start of the run."`
	Do       Action        `yaml:"do" doc:"What happens."`
	Workload string        `yaml:"workload" doc:"For scale: the workload, if there are several."`
	Replicas int           `yaml:"replicas" doc:"For scale: the new number of pods."`
	Pool     string        `yaml:"pool" doc:"The pool, if there are several."`
	Capacity int           `yaml:"capacity" doc:"For setCapacity: the capacity that someone else sends."`
	IDs      []int32       `yaml:"ids" doc:"The instance ids of the nodes or VMs to change."`
	Count    int           `yaml:"count" doc:"In place of ids: that many of those that it can change, highest ids first." zero:"or else leave the event out"`
	SamePod  bool          `yaml:"samePod" doc:"For restart: only the container restarts, so it need not wait for the lease as a new pod does."`
	Crash    bool          `yaml:"crash" doc:"For restart: the process crashed, which breaks autoscaler-stays-up. Its pod stays."`
	Min      *int          `yaml:"min" doc:"For setBounds: the pool's new minimum size."`
	Max      *int          `yaml:"max" doc:"For setBounds: the pool's new maximum size."`
	Surge    Surge         `yaml:"surge" doc:"For upgrade: the VMs that are added meanwhile, as a number or a percentage, if not 10%."`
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
	DoSetBounds   Action = "setBounds"
	DoUpgrade     Action = "upgrade"
)
