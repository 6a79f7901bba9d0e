package scaleup

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterstate"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchDrainedPods = history.NewBranch("scale-up: the pods of a draining node count as pending")
	branchPodsAwait   = history.NewBranch("scale-up: pods fit on upcoming nodes")
	branchPodsDelayed = history.NewBranch("scale-up: pods wait for new-pod-scale-up-delay")
)

// PodListProcessor follows upstream's podlistprocessor: it finds the pods that need new nodes.
type PodListProcessor struct {
	*autoscaling.Context
	state *clusterstate.Registry

	// Buffers.
	cohorts  []kubeapi.Cohort
	upcoming []bins // by pool
	awaited  []int
	pods     []kubeapi.Pods
	places   []int // by workload, 1 + its index in pods; all 0 between uses
}

// PodList is the result of a PodListProcessor. It is good until the next.
type PodList struct {
	// Pods need new nodes. It has one entry for each workload.
	Pods []kubeapi.Pods
	// Oldest is when the first of them was made, and Cause what made it.
	Oldest time.Duration
	Cause  history.Ref
	// Awaiting says that other pods fit on upcoming nodes.
	Awaiting bool
}

// NewPodListProcessor returns a PodListProcessor.
func NewPodListProcessor(ctx *autoscaling.Context, state *clusterstate.Registry) *PodListProcessor {
	return &PodListProcessor{
		Context: ctx, state: state,
		upcoming: make([]bins, len(ctx.Groups)), places: make([]int, len(ctx.Shapes.Workloads)),
	}
}

// Process takes the unschedulable pods and those of nodes being drained, and leaves out
// the ones that fit on a node, real or upcoming, or that are too young.
func (p *PodListProcessor) Process() PodList {
	p.cohorts = p.cohorts[:0]
	for _, cohort := range p.Pending {
		if cohort.Unschedulable {
			p.cohorts = append(p.cohorts, cohort)
		}
	}
	p.addCurrentlyDrainedPods()
	if len(p.cohorts) == 0 {
		return PodList{}
	}
	p.filterOutSchedulable()
	for _, pool := range p.awaited {
		p.Hold(pool, history.AwaitingNodes)
	}
	if len(p.awaited) > 0 {
		p.History.Reach(branchPodsAwait)
		p.History.Say(history.PodsAwaitNodes)
	}
	list := p.filterOutYoungPods()
	list.Awaiting = len(p.awaited) > 0
	return list
}

// addCurrentlyDrainedPods follows podlistprocessor.currentlyDrainedPods.
func (p *PodListProcessor) addCurrentlyDrainedPods() {
	if !p.Settings.DrainsNeedRoom {
		return
	}
	for _, d := range p.Deletions {
		if !d.Drain {
			continue
		}
		n := p.Snapshot.Node(d.Pool, d.ID)
		if n == nil {
			continue
		}
		p.History.Reach(branchDrainedPods)
		drained := n.Pods
		if p.Settings.TerminatingPodsNeedRoom {
			drained = slices.Concat(n.Pods, n.Terminating)
		}
		for _, pods := range drained {
			p.cohorts = append(p.cohorts, kubeapi.Cohort{Pods: pods, Created: snapshot.LongAgo, Cause: d.Decision})
		}
	}
}

// filterOutSchedulable follows filterOutSchedulablePodListProcessor. It takes the pods that
// fit off their cohorts, and notes the pools whose upcoming nodes took some.
func (p *PodListProcessor) filterOutSchedulable() {
	p.awaited = p.awaited[:0]
	for pool := range p.upcoming {
		p.upcoming[pool] = p.upcoming[pool][:0]
		if nodes := p.state.Upcoming(pool); nodes > 0 && p.state.HasTemplate(pool) {
			p.upcoming[pool] = append(p.upcoming[pool], bin{p.state.Template(pool), int32(nodes)})
		}
	}
	// Large pods first, as in the estimate, so that they fit on the nodes that it asked for.
	slices.SortStableFunc(p.cohorts, func(a, b kubeapi.Cohort) int {
		first, second := &p.Shapes.Workloads[b.Workload].Request, &p.Shapes.Workloads[a.Workload].Request
		return cmp.Or(cmp.Compare(first.CPU, second.CPU), cmp.Compare(first.Memory, second.Memory))
	})
	for i := range p.cohorts {
		cohort := &p.cohorts[i]
		w := &p.Shapes.Workloads[cohort.Workload]
		cohort.Count -= p.Snapshot.SchedulePods(cohort.Pods)
		for _, pool := range w.Pools {
			if cohort.Count == 0 {
				break
			}
			if placed := p.upcoming[pool].pack(w, cohort.Count); placed > 0 {
				cohort.Count -= placed
				p.awaited = append(p.awaited, pool)
			}
		}
	}
}

// filterOutYoungPods follows StaticAutoscaler.filterOutYoungPods, and sums the rest by workload.
func (p *PodListProcessor) filterOutYoungPods() PodList {
	list, delay := PodList{Pods: p.pods[:0]}, p.Flags.NewPodScaleUpDelay
	for _, cohort := range p.cohorts {
		if cohort.Count == 0 {
			continue
		}
		if !p.Clock.After(cohort.Created + delay) {
			if delay > 0 {
				p.History.Reach(branchPodsDelayed)
				p.Hold(history.NoPool, history.PodsDelayed)
			}
			continue
		}
		if len(list.Pods) == 0 || cohort.Created < list.Oldest {
			list.Oldest, list.Cause = cohort.Created, cohort.Cause
		}
		if place := p.places[cohort.Workload]; place > 0 {
			list.Pods[place-1].Count += cohort.Count
		} else {
			list.Pods = append(list.Pods, cohort.Pods)
			p.places[cohort.Workload] = len(list.Pods)
		}
	}
	clear(p.places)
	p.pods = list.Pods
	return list
}
