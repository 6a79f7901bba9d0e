package fit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// addMisfit makes pods that no pool takes, for the reasons that the log gives.
func (t *trial) addMisfit(owner int32, name string) {
	w := scenarios.Workload{Name: name}
	var reasons []history.MisfitKind
	for pool := range t.s.Pools {
		p, why := &t.s.Pools[pool], t.misfit(owner, pool)
		switch {
		case why == history.TooLittleCPU:
			w.CPU = max(w.CPU, p.CPU+100)
		case why == history.TooLittleMemory:
			w.Memory = max(w.Memory, p.Memory+1<<30)
		case why == history.TooFewGPUs:
			w.GPUs = max(w.GPUs, p.GPUs+1)
		case why != history.Tainted || len(p.Taints) == 0:
			reasons = append(reasons, why)
			continue
		}
		w.Pools = append(w.Pools, p.Name)
	}
	note := "From the log: why no pool can take them.\nGuess: their size."
	if len(w.Pools) == 0 {
		w.NodeSelector = map[string]string{"label-for-" + name: "unknown"}
		note = "Guess: the log says only that no pool matches them."
		if slices.Max(reasons) > history.LacksLabel {
			t.demands.caveats = append(t.demands.caveats,
				"the "+name+" pods fit no pool for a reason that is not modelled; "+
					"a selector that no pool matches stands for it")
		} else {
			t.proposeUntagged(owner, &w)
		}
	}
	w.CPU = max(w.CPU, 100)
	t.demands.ofOwner[owner] = t.addWorkload(w, note)
}

// proposeUntagged asks whether an empty pool has the label that pods select. Its template has it only if a tag says so.
func (t *trial) proposeUntagged(owner int32, w *scenarios.Workload) {
	isOwn := func(pods evidence.Pods) bool { return pods.Workload == owner }
	first := slices.IndexFunc(t.Loops, func(l evidence.Loop) bool { return slices.ContainsFunc(l.Pending, isOwn) })
	var options []cause[int]
	for pool := range t.Pools {
		if t.Pools[pool].SizeAt(t.Loops[first].At) == 0 && !t.stated("pools."+t.s.Pools[pool].Name+".labels") {
			words := fmt.Sprintf("the empty pool %s lacks the tag for a label that the %s pods select",
				t.s.Pools[pool].Name, w.Name)
			options = append(options, cause[int]{pool, words})
		}
	}
	options = append(options, cause[int]{history.NoPool, "no pool has what the " + w.Name + " pods select"})
	if pool := pickCause(t, question{"untagged", int(owner), always}, options...).value; pool != history.NoPool {
		p := &t.s.Pools[pool]
		p.Labels = maps.Collect(maps.All(p.Labels))
		maps.Copy(p.Labels, w.NodeSelector)
		t.notes["pools."+p.Name+".labels"] = "Guess: its nodes have the label that pods select, and its tags do not."
	}
}

// addKeeper makes a small pod that cannot be evicted, for the reason that the log gives.
func (t *trial) addKeeper(k keeper) {
	const most = 100
	_, listed := t.demands.ofOwner[k.owner]
	if _, has := t.demands.keepers[k]; has || listed && t.demands.listed || len(t.demands.keepers) == most {
		return
	}
	w := standInFor(&t.s.Pools[k.pool], 1)
	// It is too large to share a node with a stand-in, and leaves its node under the usual threshold.
	w.Name, w.Replicas, w.CPU, w.GPUs, w.OnePerNode = t.owner(k.owner).Name, 0, w.CPU*2/5, 0, true
	why := "it is marked not safe to evict"
	switch t.owner(k.owner).Blocker {
	case history.NotEnoughPdb:
		why = "its disruption budget allows no eviction"
		w.DisruptionBudget = &scenarios.DisruptionBudget{MaxUnavailable: &scenarios.PodCount{}}
	case history.EvictionRefused:
		// The autoscaler drains a node only if it sees no budget in the way, and room for the pod elsewhere.
		why = "its disruption budget refuses each eviction"
		w.DisruptionBudget = &scenarios.DisruptionBudget{MaxUnavailable: &scenarios.PodCount{}}
		safe := true
		w.SafeToEvict, w.CPU = &safe, max(1, w.CPU/10)
		t.addFiller(k.pool)
	case history.LocalStorageRequested:
		w.LocalStorage, why = true, "it has local storage"
	case history.UnmovableKubeSystemPod:
		w.Namespace, why = scenarios.SystemNamespace, "it is in kube-system with no disruption budget"
	case history.NotReplicated:
		w.Kind, why = scenarios.BarePod, "no controller would replace it"
	default:
		w.SafeToEvict = new(bool)
	}
	t.demands.keepers[k] = t.addWorkload(w,
		"From the log: why its pods cannot be evicted.\nGuess: their size and number.")
	t.demands.caveats = append(t.demands.caveats,
		fmt.Sprintf("in the log a pod of %s keeps a little-used node of pool %s, as %s; "+
			"only a listing can tell whether the node could go otherwise", t.s.Workloads[t.demands.keepers[k]].Name, t.s.Pools[k.pool].Name, why))
}

// addFiller makes pods that take the room which a pool's stand-ins leave.
func (t *trial) addFiller(pool int) {
	if _, has := t.demands.fillers[pool]; has || t.demands.listed {
		return
	}
	p := &t.s.Pools[pool]
	w := standInFor(p, 1)
	w.Name, w.Replicas, w.CPU, w.GPUs = "filler", 0, max(1, p.CPU-w.CPU), 0
	t.demands.fillers[pool] = t.addWorkload(w,
		"Guess: these fill the busy nodes for a second, so that a small pod lands on an empty one.")
}

// steered returns, in order, the workloads for whose pods the log may show a wait.
func (d *demands) steered() []int {
	all := slices.Collect(maps.Values(d.ofOwner))
	for _, s := range d.standIns {
		all = append(all, s.workload)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
