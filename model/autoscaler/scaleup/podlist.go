package scaleup

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterstate"
	"github.com/azscalesim/azscalesim/model/autoscaler/snapshot"
	"github.com/azscalesim/azscalesim/model/autoscaler/template"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

var (
	branchDrainedPods = history.NewBranch("scale-up: the pods of a draining node count as pending")
	branchPodsAwait   = history.NewBranch("scale-up: pods fit on upcoming nodes")
	branchPodsDelayed = history.NewBranch("scale-up: pods wait for new-pod-scale-up-delay")
)

// PodListProcessor follows upstream's podlistprocessor: it finds the pods that need new nodes.
type PodListProcessor struct {
	*autoscaling.Context
	state     *clusterstate.Registry
	templates *template.Provider

	// Buffers.
	cohorts  []kubeapi.Cohort
	upcoming []bins // by pool
	awaited  []int
	turns    []turn
	// allowed is the templates of the upcoming nodes that allow the workload allowedFor.
	allowed    []*template.Template
	allowedFor int32
	pods       []kubeapi.Pods
	places     []int // by workload, 1 + its index in pods; all 0 between uses
}

// PodList is the result of a PodListProcessor. It is good until the next.
type PodList struct {
	// Pods need new nodes. It has one entry for each workload.
	Pods []kubeapi.Pods
	// Oldest is when the first of them was made, and Cause what made it.
	Oldest time.Duration
	Cause  history.Ref
	// OldestGPU is the same for those that ask for a GPU, if HasGPUPods is set.
	OldestGPU  time.Duration
	HasGPUPods bool
	// Awaiting says that other pods fit on upcoming nodes.
	Awaiting bool
}

// NewPodListProcessor returns a PodListProcessor.
func NewPodListProcessor(ctx *autoscaling.Context, state *clusterstate.Registry, templates *template.Provider) *PodListProcessor {
	return &PodListProcessor{
		Context: ctx, state: state, templates: templates,
		upcoming: make([]bins, len(ctx.Groups)), places: make([]int, len(ctx.Shapes.Workloads)),
	}
}

// Process takes the unschedulable pods and those of nodes being drained, and leaves out
// the ones that are expendable, that fit on a node, real or upcoming, or that are too young.
func (p *PodListProcessor) Process() PodList {
	p.cohorts = p.cohorts[:0]
	for _, cohort := range p.Pending {
		if cohort.Unschedulable && p.PodRules.Seen.Has(p.Shapes.Workloads[cohort.Workload].Priority) {
			p.cohorts = append(p.cohorts, cohort)
		}
	}
	p.addCurrentlyDrainedPods()
	p.drawZones()
	p.addUpcomingNodes()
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

// drawZones has the templates' zones drawn, if any of the pods could tell them apart.
func (p *PodListProcessor) drawZones() {
	var drawn []int
	for _, cohort := range p.cohorts {
		if w := &p.Shapes.Workloads[cohort.Workload]; w.SpreadZones || w.Zones != kubeapi.AnyZone {
			for _, pool := range w.Pools {
				if !slices.Contains(drawn, pool) {
					drawn = append(drawn, pool)
					p.templates.DrawZones(pool)
				}
			}
		}
	}
}

// addUpcomingNodes follows StaticAutoscaler.addUpcomingNodesToClusterSnapshot.
func (p *PodListProcessor) addUpcomingNodes() {
	for pool := range p.upcoming {
		p.upcoming[pool] = p.upcoming[pool][:0]
		nodes := int32(p.state.Upcoming(pool))
		if nodes == 0 || !p.templates.Has(pool) {
			continue
		}
		t := p.templates.Template(pool)
		if p.Engine.Lucky() { // each is a bin of its own, so that a pod can take any
			p.upcoming[pool] = slices.Repeat(bins{{free: t.Free, nodes: 1}}, int(nodes))
		} else {
			p.upcoming[pool] = append(p.upcoming[pool], bin{free: t.Free, nodes: nodes})
		}
		for _, workload := range p.Shapes.Pools[pool].Spread {
			if w := &p.Shapes.Workloads[workload]; w.Zones.Has(t.Zone) && w.Selects(&t.NodeSpec).Kind == history.Fits {
				p.Snapshot.Spread(workload).Nodes[t.Zone] += nodes
			}
		}
	}
}

// filterOutSchedulable follows filterOutSchedulablePodListProcessor. It takes the pods that
// fit off their cohorts, and notes the pools whose upcoming nodes took some.
func (p *PodListProcessor) filterOutSchedulable() {
	p.awaited, p.allowedFor = p.awaited[:0], -1
	// Within a priority large pods go first, as in the estimate, so that they fit on the nodes that it asked for.
	// Upstream has them in any order.
	inAnyOrder := p.Engine.Lucky()
	if inAnyOrder {
		p.shufflePods()
	}
	slices.SortStableFunc(p.cohorts, func(a, b kubeapi.Cohort) int {
		first, second := &p.Shapes.Workloads[b.Workload], &p.Shapes.Workloads[a.Workload]
		if first.Priority != second.Priority || inAnyOrder {
			return cmp.Compare(first.Priority, second.Priority)
		}
		return cmp.Or(cmp.Compare(first.Request.CPU, second.Request.CPU),
			cmp.Compare(first.Request.Memory, second.Request.Memory))
	})
	for i := range p.cohorts {
		pods := &p.cohorts[i].Pods
		p.findUpcoming(pods.Workload)
		if pods.Count -= p.Snapshot.SchedulePods(*pods); p.Shapes.Workloads[pods.Workload].SpreadZones {
			p.spreadOverUpcoming(pods)
			continue
		}
		sim.Shuffle(p.Engine, p.allowed)
		for _, t := range p.allowed {
			pods.Count -= p.pack(t.Pool, *pods)
		}
	}
}

// shufflePods gives each pod a cohort of its own, and a place in the list by luck.
func (p *PodListProcessor) shufflePods() {
	var pods []kubeapi.Cohort
	for _, cohort := range p.cohorts {
		count := cohort.Count
		cohort.Count = 1
		pods = append(pods, slices.Repeat([]kubeapi.Cohort{cohort}, int(count))...)
	}
	sim.Shuffle(p.Engine, pods)
	p.cohorts = pods
}

// findUpcoming notes the pools whose upcoming nodes allow the workload.
func (p *PodListProcessor) findUpcoming(workload int32) {
	if workload == p.allowedFor {
		return
	}
	w := &p.Shapes.Workloads[workload]
	p.allowed, p.allowedFor = p.allowed[:0], workload
	for _, pool := range w.Named {
		if len(p.upcoming[pool]) > 0 {
			if t := p.templates.Template(pool); w.Refuses(&t.NodeSpec, t.Zone).Kind == history.Fits {
				p.allowed = append(p.allowed, t)
			}
		}
	}
}

// pack puts pods on a pool's upcoming nodes, and returns how many fit.
func (p *PodListProcessor) pack(pool int, pods kubeapi.Pods) int32 {
	sim.Shuffle(p.Engine, p.upcoming[pool])
	placed := p.upcoming[pool].pack(&p.Shapes.Workloads[pods.Workload], pods)
	if placed > 0 && !slices.Contains(p.awaited, pool) {
		p.awaited = append(p.awaited, pool)
	}
	return placed
}

// turn is the room that a pool's upcoming nodes have for some pods, and how many of them it has got.
type turn struct {
	*template.Template
	room, taken int32
}

// spreadOverUpcoming lets the zones take turns, as a pod that lands in one can open another to the next.
func (p *PodListProcessor) spreadOverUpcoming(pods *kubeapi.Pods) {
	w, spread := &p.Shapes.Workloads[pods.Workload], p.Snapshot.Spread(pods.Workload)
	p.turns = p.turns[:0]
	for _, t := range p.allowed {
		if room := p.upcoming[t.Pool].room(w, *pods); room > 0 {
			p.turns = append(p.turns, turn{Template: t, room: room})
		}
	}
	for before := int32(-1); pods.Count > 0 && pods.Count != before; {
		before = pods.Count
		for i := range p.turns {
			if t := &p.turns[i]; t.taken < t.room && pods.Count > 0 {
				n := min(pods.Count, t.room-t.taken, spread.Room(t.Zone))
				t.taken, spread.Pods[t.Zone], pods.Count = t.taken+n, spread.Pods[t.Zone]+n, pods.Count-n
			}
		}
		if pods.Count != before {
			pods.Count -= p.Snapshot.SchedulePods(*pods)
		}
	}
	for _, t := range p.turns {
		p.pack(t.Pool, kubeapi.Pods{Workload: pods.Workload, Count: t.taken})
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
		if p.Shapes.Workloads[cohort.Workload].Request.GPUs > 0 && (!list.HasGPUPods || cohort.Created < list.OldestGPU) {
			list.OldestGPU, list.HasGPUPods = cohort.Created, true
		}
		if place := p.places[cohort.Workload]; place > 0 {
			list.Pods[place-1].Count += cohort.Count
		} else {
			list.Pods = append(list.Pods, cohort.Pods)
			p.places[cohort.Workload] = len(list.Pods)
		}
	}
	if !p.API.ListsInOrder() && !p.Engine.Lucky() {
		p.leaveOldestOver(&list)
	}
	clear(p.places)
	p.pods = list.Pods
	return list
}

// leaveOldestOver dates the list by the oldest pods of its workloads, placed or not. An informer
// lists pods in no fixed order, so more often than not one of those is among the pods left over.
func (p *PodListProcessor) leaveOldestOver(list *PodList) {
	for _, cohort := range p.cohorts {
		if p.places[cohort.Workload] == 0 {
			continue
		}
		list.Oldest = min(list.Oldest, cohort.Created)
		if p.Shapes.Workloads[cohort.Workload].Request.GPUs > 0 {
			list.OldestGPU = min(list.OldestGPU, cohort.Created)
		}
	}
}
