package fit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// standInFor returns pods that fill a pool's nodes, so many to each.
func standInFor(p *scenarios.Pool, perNode int) scenarios.Workload {
	w := scenarios.Workload{Name: p.Name, Replicas: p.VMs * perNode, CPU: max(1, p.CPU*3/4), Pools: []string{p.Name}}
	if perNode > 1 { // halfway between the sizes that are too large, and of which one more would fit
		w.CPU = max(1, 2*p.CPU/scenarios.MilliCPU(2*perNode+1))
	}
	if p.GPUs > 0 && perNode == 1 {
		w.GPUs = p.GPUs
	}
	if len(p.Taints) > 0 {
		w.Tolerations = []string{scenarios.AnyTaint}
	}
	return w
}

// demands says which of the scenario's workloads stand for the pods of the log.
type demands struct {
	// listed says that the workloads of a listing are in use.
	listed bool
	// ofOwner has the workload of each of the log's that has one to itself.
	ofOwner map[int32]int
	// standIns has, by pool, the one for all other pods that wait for it.
	standIns map[int]standIn
	// homes has the pool that those pods wait for.
	homes map[int32]int
	// keepers has the workloads that keep nodes from a drain, where the listing lacks them.
	keepers map[keeper]int
	// fillers has, by pool, the workload that steers a small keeper to a node of its own.
	fillers map[int]int
	caveats []string
}

// A standIn has perNode pods on a node, where the log's pods come logPerNode to a node.
type standIn struct {
	workload, perNode, logPerNode int
	// leaving counts the pods of the workload before it, which hold the oldest nodes until those turn unneeded.
	leaving int
}

func (s standIn) podsFor(logged int) int { return (logged*s.perNode + s.logPerNode - 1) / s.logPerNode }

type keeper struct {
	pool  int
	owner int32
}

func (t *trial) proposeWorkloads() {
	if t.in.OwnWorkloads {
		return
	}
	d := &t.demands
	*d = demands{
		ofOwner: map[int32]int{}, standIns: map[int]standIn{}, homes: map[int32]int{},
		keepers: map[keeper]int{}, fillers: map[int]int{},
	}
	if d.listed = len(t.s.Workloads) > 0 && pick(t, question{"listing", 0, always}, true, false); d.listed {
		t.matchListing()
	} else {
		if len(t.s.Workloads) > 0 {
			t.complexity += 2 * outsideCost
			d.caveats = append(d.caveats,
				"the listing's pods are left out, as the replay follows the log better without them; "+
					"take a listing from nearer to the time of the log")
		}
		t.s.Workloads, t.notes["workloads"] = nil, "Guess: each pool has pods of its own, which fill its nodes."
		for pool := range t.Pools {
			t.addStandIn(pool, t.s.Pools[pool].Name)
		}
	}
	for _, owner := range t.waiters() {
		if _, known := d.ofOwner[owner]; !known {
			t.proposeHome(owner)
		}
	}
	for pool := range t.Pools {
		isUnexplained := func(g evidence.Increase) bool { return len(g.Pending) == 0 && !g.ToMin }
		if slices.ContainsFunc(t.Pools[pool].Increases, isUnexplained) {
			t.addStandIn(pool, t.s.Pools[pool].Name)
		}
		for _, s := range t.Undrainable[pool] {
			t.addKeeper(keeper{pool, s.Keeper})
		}
	}
	t.addOldPods()
}

// addOldPods gives the workloads the pods that were pending before the first loop, as they did not wake it.
func (t *trial) addOldPods() {
	if len(t.Loops) == 0 || t.Loops[0].Woken || t.demands.listed {
		return
	}
	for _, pods := range t.Loops[0].Pending {
		if w, own := t.demands.ofOwner[pods.Workload]; own {
			t.s.Workloads[w].Replicas += pods.Count
		} else {
			s := t.demands.standIns[t.demands.homes[pods.Workload]]
			t.s.Workloads[s.workload].Replicas += s.podsFor(pods.Count)
		}
	}
}

// add appends a workload, under a name that may be shown and is not taken.
func (t *trial) addWorkload(w scenarios.Workload, note string) int {
	isPool := slices.ContainsFunc(t.s.Pools, func(p scenarios.Pool) bool { return p.Name == w.Name })
	if !isPool && (!workloadName.MatchString(w.Name) || !t.in.CanShow(w.Name)) {
		w.Name = "pods"
	}
	isTaken := func(other scenarios.Workload) bool { return strings.EqualFold(other.Name, w.Name) }
	for base, n := w.Name, 2; slices.ContainsFunc(t.s.Workloads, isTaken); n++ {
		w.Name = base + "-" + strconv.Itoa(n)
	}
	if t.s.Workloads = append(t.s.Workloads, w); note != "" {
		t.notes["workloads."+w.Name] = note
	}
	return len(t.s.Workloads) - 1
}

// addStandIn sizes its pods as the log's scale-ups show them. Where nodes must turn empty
// one by one, only a pod to each node allows that.
func (t *trial) addStandIn(pool int, name string) {
	if _, has := t.demands.standIns[pool]; has {
		return
	}
	s := standIn{perNode: 1, logPerNode: 1}
	for _, g := range t.Pools[pool].Increases {
		if nodes := g.To - g.From; !g.Capped && !g.ToMin && nodes > 0 {
			s.logPerNode = max(s.logPerNode, (t.countFor(g.Pending, pool)+nodes-1)/nodes)
		}
	}
	if len(t.Unneeded[pool])+len(t.Undrainable[pool]) == 0 {
		s.perNode = pick(t, question{"pods on a node", pool, always},
			min(s.logPerNode, mostPerNode, t.s.Pools[pool].MaxPods), 1)
	}
	w, note := standInFor(&t.s.Pools[pool], s.perNode), ""
	if w.Name = name; t.demands.listed {
		w.Replicas, note = 0, "Guess: the listing lacks these pods, so their size follows from the nodes that they ask for."
	}
	if s.perNode != s.logPerNode {
		note = fmt.Sprintf("Guess: %d of these pods stand for %d of the log's.", s.perNode, s.logPerNode)
	}
	// A workload that shrinks leaves its newest nodes, and it matters which are busy when a scale-up removes some.
	if changes := t.unneeded[pool]; len(changes) > 0 && !t.demands.listed && len(changes[0].Begin) < w.Replicas &&
		pick(t, question{"oldest nodes", pool, always}, false, true) {
		first := w
		first.Name, first.Replicas, first.Pools = "leaving", len(changes[0].Begin), slices.Clone(w.Pools)
		s.leaving, w.Replicas = first.Replicas, w.Replicas-first.Replicas
		t.addWorkload(first, "Guess: the oldest nodes are the first to turn unneeded.")
	}
	s.workload = t.addWorkload(w, note)
	t.demands.standIns[pool] = s
}

// countFor counts the pods that a pool may take, and that have no workload to themselves.
func (t *trial) countFor(pending []evidence.Pods, pool int) (count int) {
	for _, pods := range pending {
		if _, own := t.demands.ofOwner[pods.Workload]; !own && t.misfit(pods.Workload, pool) == history.Fits {
			count += pods.Count
		}
	}
	return count
}

// proposeHome asks which pool an owner's pods wait for. That is one that grows for them, or
// else one that cannot grow, or else none can take them.
func (t *trial) proposeHome(owner int32) {
	name := t.owner(owner).Name
	if !workloadName.MatchString(name) || !t.in.CanShow(name) {
		name = "pending"
	}
	if t.addFallback(owner, name) {
		return
	}
	type candidate struct{ pool, rank int }
	var candidates []candidate
	for pool := range t.Pools {
		if t.misfit(owner, pool) == history.Fits {
			candidates = append(candidates, candidate{pool, t.rankAsHome(owner, pool)})
		}
	}
	if len(t.owner(owner).Misfits) > 0 || len(candidates) == 0 {
		candidates = append(candidates, candidate{history.NoPool, rankOfMisfit})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.rank, a.rank) })
	var options []cause[int]
	for _, c := range candidates[:min(len(candidates), 6)] {
		words := "no pool can take the " + name + " pods"
		if c.pool != history.NoPool {
			words = "the " + name + " pods wait for pool " + t.s.Pools[c.pool].Name
		}
		options = append(options, cause[int]{c.pool, words})
	}
	pool := pickCause(t, question{"home", int(owner), always}, options...).value
	if pool == history.NoPool {
		t.addMisfit(owner, name)
		return
	}
	t.demands.homes[owner] = pool
	t.addStandIn(pool, name)
}

// addFallback gives pods a workload of their own if they turn from a pool whose scale-up fails to another.
func (t *trial) addFallback(owner int32, name string) bool {
	var pools []int
	perNode, fails := 1, false
	for _, pool := range t.byNextIncrease(-forever / 2) {
		p := &t.Pools[pool]
		i := slices.IndexFunc(p.Increases, func(g evidence.Increase) bool {
			return len(g.Pending) == 1 && g.Pending[0].Workload == owner
		})
		if i < 0 {
			continue
		}
		if g := p.Increases[i]; len(pools) == 0 {
			nodes := max(1, g.To-g.From)
			perNode = min(mostPerNode, (g.Pending[0].Count+nodes-1)/nodes)
			fails = len(p.Backoffs) > 0 || slices.ContainsFunc(p.Puts, func(c evidence.Call) bool {
				return c.Ending != evidence.Succeeded
			})
		}
		pools = append(pools, pool)
	}
	if len(pools) < 2 || !pick(t, question{"fallback", int(owner), always}, fails, !fails) {
		return false
	}
	w := standInFor(&t.s.Pools[pools[0]], perNode)
	w.Name, w.Replicas, w.Pools, w.Tolerations = name, 0, nil, []string{scenarios.AnyTaint}
	a := &t.s.Autoscaler
	_, hasExpander := a.Flags["expander"]
	ranks := !hasExpander && !t.in.FlagsKnown && t.in.Log.Options["expander"] == "" ||
		strings.Contains(a.Flags["expander"], "priority")
	for i, pool := range pools {
		p := &t.s.Pools[pool]
		if w.Pools = append(w.Pools, p.Name); ranks && p.ExpanderPriority == 0 {
			p.ExpanderPriority = 10 * (len(pools) - i)
			t.notes["pools."+p.Name+".expanderPriority"] = "Guess: the pools rank in the order in which the log tries them."
		}
	}
	if ranks && !hasExpander {
		a.Flags = maps.Collect(maps.All(a.Flags))
		a.Flags["expander"], t.notes["autoscaler.flags.expander"] = "priority", "Guess: this keeps the order in which the log tries the pools."
	}
	t.demands.ofOwner[owner] = t.addWorkload(w, "From the log: these pools grow for the same pods.\nGuess: their size.")
	return true
}

const (
	rankOfMisfit = 1
	// mostPerNode keeps a stand-in's size clear of rounding.
	mostPerNode = 16
)

func (t *trial) rankAsHome(owner int32, pool int) (rank int) {
	p, bounds := &t.Pools[pool], &t.s.Pools[pool]
	for _, g := range p.Increases {
		if slices.ContainsFunc(g.Pending, func(pods evidence.Pods) bool { return pods.Workload == owner }) {
			rank += 1 + 100/len(g.Pending)
		}
	}
	isFull := len(p.AtMax) > 0 || p.SizeAt(forever) >= bounds.Max
	if isFull && bounds.Min < bounds.Max || len(p.Backoffs) > 0 {
		rank += rankOfMisfit + 1
	}
	return rank
}
