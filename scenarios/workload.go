package scenarios

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

// Workload is a set of like pods.
type Workload struct {
	Name             string            `yaml:"name" doc:"What events and paths call it. A lone workload needs none."`
	Kind             Kind              `yaml:"kind" doc:"What owns its pods, if not a Deployment. A bare Pod is never replaced."`
	Namespace        string            `yaml:"namespace" doc:"Its namespace, if not default. Only kube-system has any effect."`
	Replicas         int               `yaml:"replicas" doc:"Its pods at the start."`
	CPU              MilliCPU          `yaml:"cpu" doc:"Each pod's CPU request, such as 3 or 900m."`
	Memory           Bytes             `yaml:"memory" doc:"Each pod's memory request, such as 512Mi."`
	GPUs             int               `yaml:"gpus" doc:"Each pod's request for GPUs."`
	Pools            []string          `yaml:"pools" doc:"The pools that its pods may run in; none means any."`
	NodeSelector     map[string]string `yaml:"nodeSelector" doc:"The labels that a node must have."`
	Tolerations      []string          `yaml:"tolerations" doc:"The keys of the taints that it tolerates; * is all."`
	Zones            []int             `yaml:"zones" doc:"The zones that its pods may run in; none means any."`
	OnePerNode       bool              `yaml:"onePerNode" doc:"Required anti-affinity: no two of its pods share a node."`
	SpreadZones      bool              `yaml:"spreadZones" doc:"Required spread: the zones differ by at most one of its pods."`
	Priority         int               `yaml:"priority" doc:"Its pods preempt those of a lower priority."`
	SafeToEvict      *bool             `yaml:"safeToEvict" doc:"The annotation cluster-autoscaler.kubernetes.io/safe-to-evict."`
	LocalStorage     bool              `yaml:"localStorage" doc:"Its pods have a hostPath, or an emptyDir on disk."`
	DisruptionBudget *DisruptionBudget `yaml:"disruptionBudget" doc:"Its PodDisruptionBudget."`
	TerminationTime  time.Duration     `yaml:"terminationTime" doc:"How long an evicted pod takes to go."`
	Load             []LoadStep        `yaml:"load" doc:"Its concurrent requests over time. With a load, a pod autoscaler sets the replicas."`
	PodAutoscaler    PodAutoscaler     `yaml:"podAutoscaler" doc:"The version of Knative's autoscaler, if not v0.2.0."`
}

// Kind is what owns a workload's pods. The empty Kind is a Deployment.
type Kind string

// The kinds. A Deployment stands for any controller that replaces its pods.
const (
	Deployment Kind = "Deployment"
	DaemonSet  Kind = "DaemonSet"
	BarePod    Kind = "Pod"
)

// SystemNamespace is the namespace whose pods can block a drain.
const SystemNamespace = "kube-system"

// AnyTaint is the toleration of every taint.
const AnyTaint = "*"

// DisruptionBudget has one of its two fields.
type DisruptionBudget struct {
	MinAvailable   *PodCount `yaml:"minAvailable" doc:"The pods that must stay, as 2 or 50%."`
	MaxUnavailable *PodCount `yaml:"maxUnavailable" doc:"The pods that may be missing, as 1 or 25%."`
}

// MustStay returns how many of so many replicas the budget wants available.
func (b *DisruptionBudget) MustStay(replicas int) int {
	if b.MinAvailable != nil {
		return b.MinAvailable.of(replicas)
	}
	return max(0, replicas-b.MaxUnavailable.of(replicas))
}

// PodCount is a number of pods, or a percentage of the replicas.
type PodCount struct {
	N       int
	Percent bool
}

// of rounds up, as Kubernetes does for both of a budget's fields.
func (c PodCount) of(replicas int) int {
	if c.Percent {
		return (c.N*replicas + 99) / 100
	}
	return c.N
}

func (c PodCount) String() string {
	if c.Percent {
		return strconv.Itoa(c.N) + "%"
	}
	return strconv.Itoa(c.N)
}

func parsePodCount(text string) (PodCount, error) {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	n, err := units.ParseInt(strings.TrimSpace(number))
	if err != nil {
		return PodCount{}, errors.New("is neither a whole number nor a percentage such as 25%")
	}
	return PodCount{int(n), percent}, nil
}

// detach makes a copy share no memory with its original.
func (w *Workload) detach() {
	w.Pools, w.Load, w.Zones = slices.Clone(w.Pools), slices.Clone(w.Load), slices.Clone(w.Zones)
	w.NodeSelector, w.Tolerations = maps.Clone(w.NodeSelector), slices.Clone(w.Tolerations)
	w.SafeToEvict, w.DisruptionBudget = clonePointer(w.SafeToEvict), clonePointer(w.DisruptionBudget)
	if b := w.DisruptionBudget; b != nil {
		b.MinAvailable, b.MaxUnavailable = clonePointer(b.MinAvailable), clonePointer(b.MaxUnavailable)
	}
}

func (v *validator) workload(w *Workload) {
	oneOf(v, "kind", cmp.Or(w.Kind, Deployment), kinds)
	v.count("replicas", w.Replicas, maxPods)
	v.resources(w.CPU, w.Memory)
	v.count("gpus", w.GPUs, maxGPUs)
	v.time("terminationTime", w.TerminationTime, maxTime)
	for _, name := range w.Pools {
		if name == "" {
			v.fail("pools", "a pool's name is empty")
		} else {
			v.refer("pools", name, &v.pools)
		}
	}
	v.zones(w.Zones)
	v.few("nodeSelector", len(w.NodeSelector))
	v.few("tolerations", len(w.Tolerations))
	for _, key := range w.Tolerations {
		if key == "" || strings.ContainsAny(key, "=: ") {
			v.fail("tolerations", "%s is no taint's key; give the key alone, or * for all", tree.Quote(key))
		}
	}
	if w.Priority < math.MinInt32 || w.Priority > math.MaxInt32 {
		v.fail("priority", "%d is past the limit of 32 bits", w.Priority)
	}
	if b := w.DisruptionBudget; b != nil {
		v.budget(b)
	}
	for _, k := range [...]keyUse{
		{"replicas", w.Replicas != 0, w.Kind != DaemonSet},
		{"spreadZones", w.SpreadZones, w.Kind != DaemonSet},
		{"disruptionBudget", w.DisruptionBudget != nil, w.Kind != DaemonSet},
		{"load", len(w.Load) > 0, w.Kind != DaemonSet && w.Kind != BarePod},
	} {
		if k.given && !k.allowed {
			v.fail(k.key, "has no meaning for a %s", w.Kind)
		}
	}
}

func (v *validator) budget(b *DisruptionBudget) {
	count := cmp.Or(b.MinAvailable, b.MaxUnavailable)
	switch {
	case (b.MinAvailable == nil) == (b.MaxUnavailable == nil):
		v.fail("disruptionBudget", "it takes either minAvailable or maxUnavailable").given("disruptionBudget.minAvailable", "disruptionBudget.maxUnavailable")
	case count.Percent:
		v.count("disruptionBudget", count.N, 100)
	default:
		v.count("disruptionBudget", count.N, maxPods)
	}
}
