package snapshot

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// nodeFinder is the part of a simulation in which the two snapshots differ.
type nodeFinder interface {
	// place puts pods on the last nodes in those zones that have room, and returns how many fit.
	// With all set the caller has no use for fewer, and will undo what was placed.
	place(pods kubeapi.Pods, zones kubeapi.ZoneSet, all bool) int32
}

// simulator is the rules by which both snapshots place pods and drain nodes.
type simulator struct {
	*PodRules
	finder nodeFinder
	// spreads and statuses are by workload, as the simulation has left them. Each is nil if no rule needs it.
	spreads  []kubeapi.Spread
	statuses []kubeapi.WorkloadStatus
	// listed is the statuses as the iteration found them.
	listed []kubeapi.WorkloadStatus

	// Buffers.
	moving []kubeapi.Pods
	places []int32 // by workload, 1 + its index in moving; all 0 between uses
	moves  []move  // since the drain began
}

// move is a change to a spread.
type move struct {
	count *int32
	more  int32
}

func (s *simulator) change(count *int32, more int32) {
	*count += more
	s.moves = append(s.moves, move{count, more})
}

// schedule follows HintingSimulator.TrySchedulePods, and returns how many pods fit.
func (s *simulator) schedule(pods kubeapi.Pods, all bool) int32 {
	w := &s.shapes.Workloads[pods.Workload]
	if !w.SpreadZones {
		return s.finder.place(pods, w.Zones, all)
	}
	spread, placed := &s.spreads[pods.Workload], int32(0)
	// Pods are counted one by one only where several zones take turns.
	turn := spread.Turn(pods.Count)
	for before := int32(-1); placed > before && placed < pods.Count; {
		before = placed
		for zone := range spread.Open().All() {
			if placed == pods.Count {
				break
			}
			some := kubeapi.Pods{Workload: pods.Workload, Count: min(turn, pods.Count-placed)}
			n := s.finder.place(some, kubeapi.Only(zone), false)
			s.change(&spread.Pods[zone], n)
			placed += n
		}
	}
	return placed
}

// mayBeDrained follows RemovalSimulator.SimulateNodeRemoval, and is the one place that says
// whether a node may be drained. Its own pods move first, and then the simulated ones, latest
// first. Unless the verdict is Removable and persist is set, the caller undoes the placements.
func (s *simulator) mayBeDrained(n *Node, simulated []kubeapi.Pods, persist bool) Verdict {
	s.moving = s.group(s.group(s.group(s.moving[:0], n.Pods), n.Terminating), simulated)
	for _, pods := range s.moving {
		s.places[pods.Workload] = 0
	}
	verdict := Verdict{Node: n}
	if s.blocks {
		verdict.Blocker = s.Blocker(&n.Node, s.moving, s.statuses, s.clock.After)
		if b := &verdict.Blocker; b.Kind == history.NotEnoughPdb && s.listed[b.Workload].DisruptionsAllowed > 0 {
			b.Kind = history.PdbUsedUp
		}
	}
	s.moves = s.moves[:0]
	if s.spreads != nil {
		s.leaveZone(n, simulated)
	}
	// A blocked node is tried all the same, for the record of what the blocker costs.
	verdict.HasPlace = true
	for i := 0; i < len(s.moving) && verdict.HasPlace; i++ {
		verdict.HasPlace = s.schedule(s.moving[i], true) == s.moving[i].Count
	}
	if !verdict.Removable() || !persist {
		for _, m := range s.moves {
			*m.count -= m.more
		}
		return verdict
	}
	if s.spreads != nil && s.settings.UnneededNodeLeavesZone && !s.settings.DrainedNodeLeavesZone {
		s.uncountNode(n)
	}
	if s.statuses != nil {
		verdict.Risky = s.spendBudgets()
	}
	return verdict
}

// group adds pods to a list, those of one equivalence group together.
func (s *simulator) group(list, more []kubeapi.Pods) []kubeapi.Pods {
	for _, pods := range more {
		pods.Workload = s.equivalence[pods.Workload]
		if place := s.places[pods.Workload]; place > 0 {
			list[place-1].Count += pods.Count
		} else {
			list = append(list, pods)
			s.places[pods.Workload] = int32(len(list))
		}
	}
	return list
}

// leaveZone takes the node's pods out of their spreads. Terminating ones were never in them.
func (s *simulator) leaveZone(n *Node, simulated []kubeapi.Pods) {
	for _, list := range [...][]kubeapi.Pods{n.Pods, simulated} {
		for _, pods := range list {
			if s.shapes.Workloads[pods.Workload].SpreadZones {
				s.change(&s.spreads[pods.Workload].Pods[n.Zone], -pods.Count)
			}
		}
	}
	if s.settings.DrainedNodeLeavesZone {
		s.uncountNode(n)
	}
}

func (s *simulator) uncountNode(n *Node) {
	for _, workload := range s.shapes.Pools[n.Pool].Spread {
		if s.shapes.Workloads[workload].Zones.Has(n.Zone) {
			s.change(&s.spreads[workload].Nodes[n.Zone], -1)
		}
	}
}

// countNode adds a node and its pods to the spreads, or with a sign of -1 takes them off.
func countNode(spreads []kubeapi.Spread, shapes *kubeapi.Shapes, pool int, n *kubeapi.Node, sign int32) {
	for _, workload := range shapes.Pools[pool].Spread {
		if shapes.Workloads[workload].Zones.Has(n.Zone) {
			spreads[workload].Nodes[n.Zone] += sign
			spreads[workload].Pods[n.Zone] += sign * kubeapi.CountOf(n.Pods, workload)
		}
	}
}

// spendBudgets follows RemainingPdbTracker.RemovePods. It reports whether the pods cannot all go at once.
func (s *simulator) spendBudgets() (risky bool) {
	for _, pods := range s.moving {
		if s.shapes.Workloads[pods.Workload].Spec.DisruptionBudget != nil {
			left := &s.statuses[pods.Workload].DisruptionsAllowed
			*left -= pods.Count
			risky = risky || *left < 0
		}
	}
	return risky
}

// Verdict is what a simulated drain found.
type Verdict struct {
	*Node
	Blocker history.Blocker
	// HasPlace says that its pods fit on other nodes, and Risky that a budget makes some wait.
	HasPlace, Risky bool
}

// Removable reports whether the node may be drained.
func (v *Verdict) Removable() bool { return v.HasPlace && v.Blocker.Kind == history.Unblocked }

// add counts a verdict.
func (r *Removals) add(v Verdict) {
	switch {
	case !v.Removable():
		r.Unremovable = append(r.Unremovable, v)
	case v.Risky:
		r.Removable, r.Risky = r.Removable+1, append(r.Risky, v.Node)
	default:
		r.Removable++
	}
}

// equivalenceOf returns, for each workload, the first one whose pods no rule can tell from its
// own. A drain moves such pods together, like upstream's equivalence groups.
func (r *PodRules) equivalenceOf(workloads []kubeapi.Workload) []int32 {
	first := make([]int32, len(workloads))
	var distinct []int32
	for i := range workloads {
		w := &workloads[i]
		same := func(j int32) bool {
			other := &workloads[j]
			return w.Request == other.Request && w.Zones == other.Zones && slices.Equal(w.Pools, other.Pools)
		}
		first[i] = int32(i)
		if !r.asksOnlyForRoom(w) || w.DaemonSet {
			continue
		}
		if j := slices.IndexFunc(distinct, same); j >= 0 {
			first[i] = distinct[j]
		} else {
			distinct = append(distinct, int32(i))
		}
	}
	return first
}
