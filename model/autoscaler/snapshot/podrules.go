package snapshot

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// PodRules is what the release and the flags make of pods and nodes: which pods the
// autoscaler sees, which nodes it takes for ready, and which pods block a drain.
type PodRules struct {
	// Seen is the priorities of the pods that are not expendable.
	Seen kubeapi.Priorities

	shapes      *kubeapi.Shapes
	settings    *release.Settings
	flags       *release.Flags
	clock       *Clock
	equivalence []int32
	// These say whether any workload or pool needs Filter, Blocker, the workloads' statuses, or spreads.
	filters, blocks, readsStatuses, hasSpreads bool
}

// NewPodRules returns the rules, and the shapes as the autoscaler sees them: without expendable DaemonSets.
func NewPodRules(shapes *kubeapi.Shapes, settings *release.Settings, clock *Clock) (*PodRules, *kubeapi.Shapes) {
	r := &PodRules{
		Seen:   kubeapi.Priorities{From: int32(settings.Flags.ExpendableCutoff), To: math.MaxInt32},
		shapes: shapes, settings: settings, flags: &settings.Flags, clock: clock,
	}
	for i := range shapes.Workloads {
		w := &shapes.Workloads[i]
		r.filters = r.filters || !r.Seen.Has(w.Priority)
		r.blocks = r.blocks || r.mayBlock(w)
		r.readsStatuses = r.readsStatuses || w.Spec.DisruptionBudget != nil || r.flags.MinReplicaCount > 0
		r.hasSpreads = r.hasSpreads || w.SpreadZones
	}
	if r.filters {
		r.shapes = shapes.WithDaemonSets(r.Seen)
	}
	for i := range shapes.Pools {
		p := &shapes.Pools[i]
		r.filters = r.filters || len(p.Labels)+len(p.Taints) > 0
	}
	r.equivalence = r.equivalenceOf(shapes.Workloads)
	return r, r.shapes
}

// Filter makes a copy of a Node object into what the loop sees. Upstream leaves expendable pods
// out, and takes a node for unready while it lacks its GPUs or has a startup taint.
func (r *PodRules) Filter(pool int, n *kubeapi.Node) {
	if !r.filters {
		return
	}
	p := &r.shapes.Pools[pool]
	if _, labelled := p.Labels[r.settings.GPULabel()]; labelled && p.AllocatableOn(n).GPUs == 0 {
		n.Ready = false
	}
	if slices.ContainsFunc(p.Taints, r.isStartupTaint) {
		n.Ready = false
	}
	n.Pods, n.Terminating = r.withoutExpendable(n.Pods, &n.Used), r.withoutExpendable(n.Terminating, &n.Used)
}

func (r *PodRules) withoutExpendable(list []kubeapi.Pods, used *kubeapi.Resources) []kubeapi.Pods {
	expendable := func(pods kubeapi.Pods) bool { return !r.Seen.Has(r.shapes.Workloads[pods.Workload].Priority) }
	if !slices.ContainsFunc(list, expendable) {
		return list
	}
	var kept []kubeapi.Pods
	for _, pods := range list {
		if expendable(pods) {
			*used = used.Minus(pods.Count, r.shapes.Workloads[pods.Workload].Request)
		} else {
			kept = append(kept, pods)
		}
	}
	return kept
}

func (r *PodRules) isStartupTaint(t scenarios.Taint) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(t.Key, prefix) }
	return slices.Contains(r.flags.IgnoreTaints, t.Key) || slices.Contains(r.flags.StartupTaints, t.Key) ||
		slices.ContainsFunc(r.flags.StartupTaintPrefixes, begins) ||
		begins("ignore-taint.cluster-autoscaler.kubernetes.io/") ||
		begins("startup-taint.cluster-autoscaler.kubernetes.io/")
}

// IsTransient follows taints.SanitizeTaints: it reports whether templates drop the taint.
func (r *PodRules) IsTransient(t scenarios.Taint) bool {
	return r.isStartupTaint(t) || slices.Contains(r.flags.StatusTaints, t.Key) ||
		strings.HasPrefix(t.Key, "status-taint.cluster-autoscaler.kubernetes.io/")
}

// Blocker follows upstream's drainability rules, for pods on a node. Passed reports whether an instant has.
func (r *PodRules) Blocker(
	n *kubeapi.Node, pods []kubeapi.Pods, statuses []kubeapi.WorkloadStatus, passed func(time.Duration) bool,
) history.Blocker {
	for _, p := range pods {
		w := &r.shapes.Workloads[p.Workload]
		if !r.mayBlock(w) {
			continue
		}
		bare, safe := w.Spec.Kind == scenarios.BarePod, w.Spec.SafeToEvict
		kind := history.Unblocked
		switch {
		case r.flags.MinReplicaCount > 0 && !bare && int(statuses[p.Workload].Replicas) < r.flags.MinReplicaCount:
			kind = history.MinReplicasReached
		case safe != nil && *safe:
			if !r.settings.SafeToEvictSkipsBudget {
				kind = budgetBlocks(w, statuses, p.Workload)
			}
		case bare:
			kind = history.NotReplicated
		case w.System && r.flags.SkipSystemPods:
			// An old one passes the rules below too.
			if !r.settings.SystemPodsAge || n.Has(p.Workload) && !passed(n.NewestSystemPod+r.flags.SystemPodTimeout) {
				kind = history.UnmovableKubeSystemPod
			}
		case safe != nil:
			kind = history.NotSafeToEvictAnnotation
		case w.Spec.LocalStorage && r.flags.SkipLocalStorage:
			kind = history.LocalStorageRequested
		default:
			kind = budgetBlocks(w, statuses, p.Workload)
		}
		if kind != history.Unblocked {
			return history.Blocker{Kind: kind, Workload: p.Workload}
		}
	}
	return history.Blocker{}
}

func budgetBlocks(w *kubeapi.Workload, statuses []kubeapi.WorkloadStatus, workload int32) history.BlockerKind {
	if w.Spec.DisruptionBudget != nil && statuses[workload].DisruptionsAllowed < 1 {
		return history.NotEnoughPdb
	}
	return history.Unblocked
}

// mayBlock reports whether any of Blocker's rules could apply to the workload.
func (r *PodRules) mayBlock(w *kubeapi.Workload) bool {
	spec := w.Spec
	return spec.Kind == scenarios.BarePod || w.System || spec.SafeToEvict != nil || spec.LocalStorage ||
		spec.DisruptionBudget != nil || r.flags.MinReplicaCount > 0
}

// asksOnlyForRoom reports whether any allowed node with room takes the workload's pods, and lets them go.
func (r *PodRules) asksOnlyForRoom(w *kubeapi.Workload) bool {
	return !w.OnePerNode && !w.SpreadZones && !r.mayBlock(w)
}

// newSimulator returns a simulator with room for what its rules need.
func (r *PodRules) newSimulator(finder nodeFinder) simulator {
	s := simulator{PodRules: r, finder: finder, places: make([]int32, len(r.shapes.Workloads))}
	if r.hasSpreads {
		s.spreads = make([]kubeapi.Spread, len(r.shapes.Workloads))
	}
	if r.readsStatuses {
		s.statuses = make([]kubeapi.WorkloadStatus, len(r.shapes.Workloads))
		s.listed = slices.Clone(s.statuses)
	}
	return s
}
