package fit

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// planUnneeded empties as many nodes as the log finds unneeded, unless they are NotReady.
func (d *driver) planUnneeded(pool int) {
	unready := map[int]int32{} // the replay's ids for the log's nodes
	empty := 0
	if s := d.demands.standIns[pool]; s.leaving > 0 {
		d.kept[pool] += s.leaving
		at := d.unneeded[pool][0].At
		d.at(at, func() {
			d.kept[pool] -= s.leaving
			d.scale(s.workload-1, 0, fmt.Sprintf("From the log: at %s, unneeded nodes: %d.", d.Clock(at), s.leaving))
		})
	}
	for _, c := range d.unneeded[pool] {
		var recovered []int32
		removed, returned := false, false
		for _, s := range c.End {
			id, wasUnready := unready[s.Node]
			switch {
			case !wasUnready:
				empty, removed, returned = empty-1, removed || s.Removed != forever, true
			case s.Removed == forever:
				recovered = append(recovered, id)
			default:
				d.at(s.Removed+d.s.Azure.DeleteTime.Max, func() { d.unready[pool] = max(0, d.unready[pool]-1) })
			}
		}
		d.planReady(pool, c.At, recovered)
		begun := slices.DeleteFunc(slices.Clone(c.Begin), func(s evidence.Span) bool {
			_, was := unready[s.Node]
			return was
		})
		if len(begun) > 0 && d.planNotReady(pool, c.At, begun, unready) {
			begun = nil
		}
		switch empty += len(begun); {
		case d.demands.listed && len(begun) > 0:
			d.planThinning(pool, c.At, empty, -1)
		case !d.demands.listed && (len(begun) > 0 || returned && !removed):
			d.planEmpty(pool, c.At, empty, len(begun) > 0)
		}
	}
}

func (d *driver) planEmpty(pool int, at time.Duration, empty int, rose bool) {
	workload := d.demands.standIns[pool].workload
	d.at(at, func() {
		likely := d.usable(pool) - empty
		options := []int{likely, keep, likely - 1, likely + 1}
		// At its minimum a pool has no unneeded nodes, whatever the demand.
		if !rose && (int(d.state(pool).CurSize) <= d.s.Pools[pool].Min || likely < d.replicas(workload)) {
			options = []int{keep, likely}
		}
		d.scale(workload, pick(d.trial, question{"empty", pool, at}, options...),
			fmt.Sprintf("From the log: at %s, unneeded nodes: %d.", d.Clock(at), empty))
	})
}

// planThinning asks by how much a listed workload shrank, so that nodes became little used. If the
// log names none, it asks that of those which take most of the pool.
func (d *driver) planThinning(pool int, at time.Duration, idle, named int) {
	d.at(at, func() {
		candidates := []int{named}
		if named < 0 {
			candidates = d.largestIn(pool)
		}
		nodes := d.usable(pool)
		for _, workload := range candidates {
			full := d.world.Cluster.PerNode(workload, pool)
			under := max(0, full*int(d.settings.Flags.UtilizationThreshold/1e4)-1) / 100
			options := []int{keep}
			if b := d.s.Workloads[workload].DisruptionBudget; b != nil && named >= 0 {
				options = append(options, b.MustStay(d.replicas(workload)))
			}
			options = append(options, nodes-idle, (nodes-idle)*full, nodes*under,
				idle*under+(nodes-idle)*(under+1), 0, d.replicas(workload)-idle)
			options = slices.DeleteFunc(options, func(n int) bool {
				return n != keep && (n < 0 || n >= d.replicas(workload))
			})
			d.scale(workload, pick(d.trial, question{"thin " + d.s.Pools[pool].Name, workload, at}, options...),
				fmt.Sprintf("Guess: with so many, nodes of pool %s are little used at %s, as in the log.",
					d.s.Pools[pool].Name, d.Clock(at)))
		}
	})
}

func (d *driver) largestIn(pool int) (workloads []int) {
	for i, w := range d.world.History.Workloads {
		if d.s.Workloads[i].Kind != scenarios.DaemonSet && slices.Contains(w.Pools, pool) && d.replicas(i) > 0 {
			workloads = append(workloads, i)
		}
	}
	cpu := func(i int) int { return d.replicas(i) * int(d.s.Workloads[i].CPU) }
	slices.SortStableFunc(workloads, func(a, b int) int { return cpu(b) - cpu(a) })
	return workloads[:min(len(workloads), 3)]
}

// planUndrainable leaves a node, for as long as the log finds it undrainable, to a pod that keeps it.
func (d *driver) planUndrainable(pool int) {
	idle := 0
	for _, c := range d.undrainable[pool] {
		idle += len(c.Begin) - len(c.End)
		for i, s := range slices.Concat(c.Begin, c.End) {
			workload, isMade := d.demands.keepers[keeper{pool, s.Keeper}]
			if listed, found := d.demands.ofOwner[s.Keeper]; !isMade && found && i == 0 && len(c.Begin) > 0 {
				d.planThinning(pool, c.At, idle, listed)
			} else if isMade && i < len(c.Begin) {
				d.planKeeper(pool, workload, c.At)
			} else if isMade {
				d.at(c.At, func() { d.keepNode(pool, workload, -1, c.At) })
			}
		}
	}
}

func (d *driver) planKeeper(pool, keeper int, at time.Duration) {
	filler, isSteered := d.demands.fillers[pool]
	if !isSteered {
		d.at(at, func() { d.keepNode(pool, keeper, 1, at) })
		return
	}
	d.at(at-time.Second, func() {
		d.scale(filler, d.replicas(d.demands.standIns[pool].workload)-1, "")
		d.keepNode(pool, keeper, 1, at)
	})
	d.at(max(at, time.Second), func() { d.scale(filler, 0, "") })
}

func (d *driver) keepNode(pool, keeper, by int, at time.Duration) {
	note := fmt.Sprintf("From the log: the nodes that cannot be drained at %s.", d.Clock(at))
	if s, has := d.demands.standIns[pool]; has && !d.demands.listed {
		d.kept[pool] += by
		d.scale(s.workload, d.replicas(s.workload)-by, note)
	}
	d.scale(keeper, d.replicas(keeper)+by, note)
}

// planNotReady takes nodes that turn unneeded while pods wait for their pool to be NotReady.
func (d *driver) planNotReady(pool int, at time.Duration, begun []evidence.Span, unready map[int]int32) bool {
	p, i := &d.Pools[pool], min(d.LoopAt(at), len(d.Loops)-1)
	if i < 0 {
		return false
	}
	grew := slices.IndexFunc(p.Increases, func(g evidence.Increase) bool { return i-2 <= g.Loop && g.Loop <= i+1 })
	waitsForPool := func(pods evidence.Pods) bool { return d.misfit(pods.Workload, pool) == history.Fits }
	waits := d.Loops[i].Awaits || d.Loops[i].TooNew || slices.ContainsFunc(d.Loops[i].Pending, waitsForPool)
	likely := waits && (len(d.Pools) == 1 || grew >= 0)
	if !pick(d.trial, question{"not ready", pool, at}, likely, !likely) {
		return false
	}
	when := at
	if grew >= 0 {
		when = min(at, d.madeAt(d.arrival(p.Increases[grew].Loop)))
	}
	var ids []int32
	for _, s := range begun {
		unready[s.Node] = int32(len(unready)) // the oldest, as those have pods
		ids = append(ids, unready[s.Node])
	}
	e, state := scenarios.Event{Do: scenarios.DoNotReady, IDs: ids}, "are NotReady"
	recovers := func(s evidence.Span) bool { return s.Until != forever && s.Removed == forever }
	if p := &d.s.Pools[pool]; p.Spot && p.EvictionPolicy == scenarios.EvictDeallocate &&
		!slices.ContainsFunc(begun, recovers) {
		e.Do, state = scenarios.DoEvict, "were evicted, as they are Spot VMs"
	}
	d.at(when, func() {
		d.unready[pool] += len(ids)
		d.add(e, pool, fmt.Sprintf("Guess: the nodes that turn unneeded at %s %s.", d.Clock(at), state))
	})
	return true
}

func (d *driver) planReady(pool int, at time.Duration, ids []int32) {
	if len(ids) == 0 || !pick(d.trial, question{"ready", pool, at}, true, false) {
		return
	}
	d.at(at, func() {
		d.unready[pool] = max(0, d.unready[pool]-len(ids))
		d.add(scenarios.Event{Do: scenarios.DoReady, IDs: ids}, pool,
			fmt.Sprintf("Guess: they are no longer unneeded at %s, so they are Ready again.", d.Clock(at)))
	})
}
