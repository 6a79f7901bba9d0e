package fit

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// waiters returns the owners of pods that need nodes, in the order in which they come up.
func (t *target) waiters() (owners []int32) {
	seen := map[int32]bool{}
	for i := range t.Loops {
		for _, pods := range t.Loops[i].Pending {
			if !seen[pods.Workload] {
				seen[pods.Workload], owners = true, append(owners, pods.Workload)
			}
		}
	}
	return owners
}

func (t *target) owner(i int32) klog.Workload {
	if i == klog.NoWorkload {
		return klog.Workload{}
	}
	return t.in.Log.Workloads[i]
}

// misfit returns why, by the log, an owner's pods would not run in one of the scenario's pools.
func (t *target) misfit(owner int32, pool int) (why history.MisfitKind) {
	for i, m := range t.owner(owner).Misfits {
		if t.in.PoolOf[i] == pool {
			why = max(why, m)
		}
	}
	return why
}

// findListed finds the log's workloads among the listed ones.
func (t *target) findListed() {
	t.listed, t.named = map[int32]int{}, map[int]bool{}
	byName := map[string]int{}
	for i, w := range slices.Backward(t.in.Base.Workloads) {
		if w.Kind != scenarios.DaemonSet {
			byName[w.Name], byName[cmp.Or(w.Namespace, "default")+"/"+w.Name] = i, i
		}
	}
	for i, owner := range t.in.Log.Workloads {
		name := strings.ReplaceAll(owner.Name, ".", "-")
		for _, key := range []string{name, owner.Namespace + "/" + name, owner.Namespace + "/" + name + "-" + owner.Namespace} {
			if w, found := byName[key]; found {
				t.listed[int32(i)] = w
			}
		}
	}
	for _, w := range t.listed {
		t.named[w] = true
	}
}

// matchListing gives the log's workloads the listed pods, and learns what tags the pools have.
func (t *trial) matchListing() {
	maps.Copy(t.demands.ofOwner, t.listed)
	for pool := range t.s.Pools {
		p := &t.s.Pools[pool]
		path := "pools." + p.Name + ".tags"
		if t.stated(path) {
			continue
		}
		if slices.ContainsFunc(t.Pools[pool].Increases, func(g evidence.Increase) bool { return g.From == 0 }) {
			for key, value := range p.Labels {
				setTag(p, scenarios.LabelTag(key), value)
				t.notes[path] = "Guess: the pool grows from 0, so its tags give its labels."
			}
		}
		for owner, w := range t.demands.ofOwner {
			for key, value := range t.s.Workloads[w].NodeSelector {
				if t.misfit(owner, pool) == history.LacksLabel && p.Labels[key] == value {
					delete(p.Tags, scenarios.LabelTag(key))
					t.notes[path] = "From the log: the template lacks a label that the nodes have."
				}
			}
		}
	}
}

var workloadName = regexp.MustCompile(`^[a-z][a-z0-9-]{0,62}$`)
