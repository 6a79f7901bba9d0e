package fit

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// keep stands for the replicas that a workload has already.
const keep = -1 << 30

func (d *driver) replicas(workload int) int { return int(d.world.History.Demand(workload).Replicas) }

func (d *driver) scale(workload, replicas int, note string) {
	const most = 200_000
	if replicas == keep || min(max(0, replicas), most) == d.replicas(workload) {
		return
	}
	e := scenarios.Event{Do: scenarios.DoScale, Replicas: min(max(0, replicas), most)}
	if len(d.s.Workloads) > 1 {
		e.Workload = d.s.Workloads[workload].Name
	}
	d.add(e, history.NoPool, note)
}

// usable is how many of the pool's nodes a stand-in can fill now.
func (d *driver) usable(pool int) int {
	state := d.state(pool)
	return max(0, int(state.ReadyNodes-state.TaintedNodes)-d.kept[pool])
}

// capacity is how many pods of a workload the nodes hold that are there now.
func (d *driver) capacity(workload int) int {
	for pool, s := range d.demands.standIns {
		if s.workload == workload && !d.demands.listed {
			return s.perNode * d.usable(pool)
		}
	}
	return d.world.Cluster.Capacity(workload)
}

// upcoming is how many nodes the autoscaler expects of a pool, if it believes in that size.
func (d *driver) upcoming(pool, size int) int {
	present := int(d.state(pool).ReadyNodes)
	if !d.settings.HasInstanceLooksUp || d.settings.HasInstanceSeesDeleting {
		present -= int(d.state(pool).TaintedNodes)
	}
	return max(0, size-present-d.unready[pool])
}

// A want is the pods of one workload that need new nodes in a loop.
type want struct {
	pods int
	// pool is where they get them, if that is known, and grows the scale-up that does it.
	pool  int
	grows *evidence.Increase
}

// wants sorts the pods of a loop by the scenario's workloads. A stand-in has as many as
// ask for the nodes that the log's do.
func (d *driver) wants(loop int, increases map[int]*evidence.Increase) map[int]want {
	wants, counts := map[int]want{}, map[int]int{}
	for _, pods := range d.Loops[loop].Pending {
		if w, own := d.demands.ofOwner[pods.Workload]; own {
			wants[w] = want{pods: wants[w].pods + pods.Count, pool: history.NoPool}
		} else {
			counts[d.demands.homes[pods.Workload]] += pods.Count
		}
	}
	for pool, count := range counts {
		s := d.demands.standIns[pool]
		wants[s.workload] = want{pods: s.podsFor(count), pool: pool}
	}
	for _, pool := range slices.Sorted(maps.Keys(increases)) {
		g, explained := increases[pool], false
		for w, listed := range wants {
			if listed.pool == history.NoPool && slices.Contains(d.world.History.Workloads[w].Pools, pool) {
				wants[w], explained = want{listed.pods, pool, g}, true
			}
		}
		if s, has := d.demands.standIns[pool]; has && (!explained || counts[pool] > 0) {
			pods, nodes := wants[s.workload].pods, g.To-g.From
			if len(counts) == 1 && counts[pool] == 0 && !explained { // they have turned to this pool
				maps.DeleteFunc(wants, func(_ int, w want) bool { return w.grows == nil && counts[w.pool] > 0 })
			}
			if !explained && (pods <= (nodes-1)*s.perNode || pods > nodes*s.perNode && !g.Capped) {
				pods = nodes * s.perNode
			}
			wants[s.workload] = want{pods, pool, g}
		}
	}
	return wants
}

// planPending plans for what the log says of pods that wait.
func (d *driver) planPending() {
	increases := map[int]map[int]*evidence.Increase{}
	for pool := range d.Pools {
		for i, g := range slices.Backward(d.Pools[pool].Increases) { // those that follow in one loop are its effects
			if increases[g.Loop] == nil {
				increases[g.Loop] = map[int]*evidence.Increase{}
			}
			if !g.ToMin {
				increases[g.Loop][pool] = &d.Pools[pool].Increases[i]
			}
		}
	}
	var last []evidence.Pods
	explained, calm := map[int]bool{}, 0
	for i := range d.Loops {
		l := &d.Loops[i]
		if len(increases[i]) > 0 || len(l.Pending) > 0 && !slices.Equal(l.Pending, last) {
			first := d.arrival(i)
			for j := first; j <= i; j++ {
				explained[j] = true
			}
			at := d.madeAt(first)
			if first == i && len(last) > 0 && !l.Woken {
				at = l.At // among older pods they count at once
			}
			d.planWants(at, i, d.wants(i, increases[i]))
		}
		if l.Blind() && len(increases[i]) == 0 {
			continue
		}
		// Pods that are about to get nodes may be missing from one loop, so it takes two.
		if last, calm = l.Pending, calm+1; l.Waiting() || !l.Complete {
			calm = 0
		} else if calm == 2 || i == 0 && d.demands.listed {
			d.planNoneWaits(l.At, i == 0)
		}
	}
	for i := range d.Loops {
		if l := &d.Loops[i]; !explained[i] && (l.Woken || l.TooNew || l.Awaits && (i == 0 || !d.Loops[i-1].Waiting())) {
			d.planUncounted(i)
		}
	}
}

// arrival returns the loop that first had the pods which a later one counts. If the loops
// before were blind to them, and none says when they came, that is a question.
func (t *trial) arrival(loop int) int {
	if loop == 0 || t.Loops[loop].Woken {
		return loop
	}
	if t.Loops[loop-1].TooNew {
		// Pods that ask for a GPU count as new for several loops.
		hasGPUs := slices.ContainsFunc(t.s.Pools, func(p scenarios.Pool) bool { return p.GPUs > 0 })
		for loop--; hasGPUs && loop > 0 && !t.Loops[loop].Woken && t.Loops[loop-1].TooNew; {
			loop--
		}
		return loop
	}
	first := loop
	for t.NamesPods && first > 0 && t.Loops[first-1].Blind() {
		first--
	}
	if i := slices.IndexFunc(t.Loops[first:loop], func(l evidence.Loop) bool { return l.Woken || l.Found > 0 }); i >= 0 {
		return first + i
	}
	if t.in.Log.Triggered || t.Loops[loop].Found > 0 || loop-first < 3 {
		return loop
	}
	var options []cause[int]
	for _, i := range []int{(first + loop) / 2, first, loop} {
		options = append(options, cause[int]{
			i, "the pods that are first seen at " + t.Clock(t.Loops[loop].At) + " came at " + t.Clock(t.Loops[i].At),
		})
	}
	return pickCause(t, question{"arrival", 0, t.Loops[loop].At}, options...).value
}

// madeAt returns when the pods were made that a loop is the first to see.
func (t *trial) madeAt(i int) time.Duration {
	l := &t.Loops[i]
	switch {
	case l.Woken || l.TooNew:
		return l.At
	case t.settings.Flags.FrequentLoops && i > 0:
		return max(t.Loops[i-1].At, l.At-t.Period()) // at any other time they would wake the loop
	}
	return l.At - min(3*time.Second, t.Period()) - t.settings.Flags.NewPodScaleUpDelay
}

func (d *driver) planWants(at time.Duration, loop int, wants map[int]want) {
	l := &d.Loops[loop]
	d.at(at, func() {
		for _, workload := range d.demands.steered() {
			if w, waits := wants[workload]; waits {
				d.meet(workload, w, l)
			} else if capacity := d.capacity(workload); d.NamesPods && !l.Awaits &&
				len(l.Pending) > 0 && d.replicas(workload) > capacity {
				d.scale(workload, pick(d.trial, question{"fewer pods", workload, l.At}, capacity, keep),
					fmt.Sprintf("From the log: at %s none of its pods waits.", d.Clock(l.At)))
			}
		}
	})
}

// meet gives a workload the replicas with which so many of its pods need new nodes. Those
// that fit on nodes which the autoscaler expects come on top, and few logs count them.
func (d *driver) meet(workload int, w want, l *evidence.Loop) {
	alone, perNode, awaiting := d.capacity(workload)+w.pods, 1, 0
	note := fmt.Sprintf("From the log: the pods that need nodes at %s.", d.Clock(l.At))
	if w.pool != history.NoPool {
		size := int(d.state(w.pool).CurSize)
		if w.grows != nil {
			size = w.grows.From
			note = fmt.Sprintf("From the log: pods wait, and at %s it scales up from %d to %d.",
				d.Clock(w.grows.At), w.grows.From, w.grows.To)
		}
		perNode = max(1, d.world.Cluster.PerNode(workload, w.pool))
		awaiting = perNode * d.upcoming(w.pool, size)
	}
	if s, has := d.demands.standIns[w.pool]; l.Awaiting > 0 && len(l.Pending) == 1 && (!has || s.perNode == s.logPerNode) {
		awaiting = l.Awaiting
	}
	likely, other := alone+awaiting, alone
	if !l.Awaits && d.Explicit {
		likely, other = other, likely
	}
	options := []int{likely, keep, other}
	if w.grows == nil && l.Awaits && l.Awaiting == 0 && !l.Woken {
		options[0], options[1] = keep, likely
	} else if w.grows != nil {
		if w.grows.Capped && !d.NamesPods {
			options[0] = max(likely, d.replicas(workload))
		}
		tainted := int(d.state(w.pool).TaintedNodes)
		for _, nodes := range []int{-1, 1, -2, 2, -tainted, tainted} {
			options = append(options, likely+nodes*perNode)
		}
	}
	d.scale(workload, pick(d.trial, question{"pods", workload, l.At}, options...), note)
}

// planUncounted is for pods that come and need no new node, or that no later loop gets to count.
func (d *driver) planUncounted(loop int) {
	const mostAsked = 20
	l, steered := &d.Loops[loop], d.demands.steered()
	for _, workload := range steered[:min(len(steered), mostAsked)] {
		d.at(d.madeAt(loop), func() {
			more := max(d.replicas(workload), d.capacity(workload)) + 1
			options := []int{keep, more, d.capacity(workload) + max(1, l.Found, l.Awaiting)}
			for pool, s := range d.demands.standIns {
				if s.workload == workload && l.Awaits {
					options = append(options,
						d.capacity(workload)+s.perNode*d.upcoming(pool, int(d.state(pool).CurSize)))
				}
			}
			if l.Blind() && len(steered) == 1 && d.replicas(workload) <= d.capacity(workload) {
				slices.Reverse(options)
			}
			d.scale(workload, pick(d.trial, question{"more pods", workload, l.At}, options...),
				fmt.Sprintf("Guess: pods wait at %s, but the log does not show for how many nodes.", d.Clock(l.At)))
		})
	}
}

// planNoneWaits takes away the pods that would. At the start those may be any of a listing's.
func (d *driver) planNoneWaits(at time.Duration, isStart bool) {
	workloads, when := d.demands.steered(), at
	if isStart {
		workloads, when = nil, 0
		for i, w := range d.s.Workloads {
			if w.Kind != scenarios.DaemonSet {
				workloads = append(workloads, i)
			}
		}
	}
	d.at(when, func() {
		for _, workload := range workloads {
			if capacity := d.capacity(workload); d.replicas(workload) > capacity {
				d.scale(workload, pick(d.trial, question{"fewer pods", workload, at}, capacity, keep),
					fmt.Sprintf("From the log: at %s no pod waits.", d.Clock(at)))
			}
		}
	})
}
