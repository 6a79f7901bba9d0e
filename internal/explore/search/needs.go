package search

import (
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Needs is how much must go wrong for a finding to happen.
type Needs string

// The ranks of a finding.
const (
	NoFault  Needs = "no fault"
	OneFault Needs = "one ordinary fault"
	MoreThan Needs = "more"
)

var ranks = []Needs{NoFault, OneFault, MoreThan}

func (n Needs) rank() int { return slices.Index(ranks, n) }

// A trouble is one thing that a scenario has go wrong, or assumes.
type trouble struct {
	// ordinary says that it is reported of Azure, or is a common event in a cluster.
	ordinary bool
	words    string
}

// troubles lists those of a run. What the search was given is none.
func (x *Search) troubles(s *scenarios.Scenario, h *history.History) (all []trouble) {
	for i := range s.Faults {
		if h.Faults[i].Fired > 0 {
			all = append(all, faultTrouble(&s.Faults[i], h.Faults[i].Summary))
		}
	}
	for i := range s.Events {
		if words := eventWords[s.Events[i].Do]; words != "" {
			all = append(all, trouble{true, words})
		}
	}
	base := x.Space.Base()
	if len(base.Pools) == 0 && slices.ContainsFunc(s.Pools, func(p scenarios.Pool) bool { return p.FailedVMs > 0 }) {
		all = append(all, trouble{true, "VMs that have failed"})
	}
	az, given := &s.Azure, &base.Azure
	all = limit(all, "a tight quota", az.QuotaCores != given.QuotaCores || az.SpotQuotaCores != given.SpotQuotaCores)
	all = limit(all, "a small subnet", az.SubnetAddresses != given.SubnetAddresses)
	all = limit(all, "throttling", az.Throttling != given.Throttling)
	all = limit(all, "nodes that outlive their VMs", s.Kubernetes.GhostTime != base.Kubernetes.GhostTime)
	all = assume(all, "capacityDrops", az.CapacityDrops, given.CapacityDrops)
	all = assume(all, "survivorsCount", az.SurvivorsCount, given.SurvivorsCount)
	all = assume(all, "rejectUnknownIDs", az.RejectUnknownIDs, given.RejectUnknownIDs)
	all = assume(all, "unhealthyFirst", az.UnhealthyFirst, given.UnhealthyFirst)
	all = assume(all, "deletesMoveETag", az.DeletesMoveETag, given.DeletesMoveETag)
	all = assume(all, "preemption", az.Preemption, given.Preemption)
	return assume(all, "listDelay", az.ListDelay, given.ListDelay)
}

func limit(all []trouble, words string, drawn bool) []trouble {
	if !drawn {
		return all
	}
	return append(all, trouble{true, words})
}

func assume[T comparable](all []trouble, key string, value, given T) []trouble {
	if value == given {
		return all
	}
	return append(all, trouble{false, fmt.Sprintf("azure.%s=%v", key, value)})
}

func faultTrouble(f *scenarios.Fault, summary string) trouble {
	if f.Leaves != "" {
		summary += " (leaves: " + string(f.Leaves) + ")"
	}
	return trouble{isReported(f), summary}
}

// eventWords lacks the events that are no trouble.
var eventWords = map[scenarios.Action]string{
	scenarios.DoSetCapacity: "another writer",
	scenarios.DoNotReady:    "nodes that go NotReady",
	scenarios.DoEvict:       "a Spot eviction",
	scenarios.DoRestart:     "a restart",
	scenarios.DoSetBounds:   "an edit of the pool",
	scenarios.DoUpgrade:     "an upgrade",
}

// isReported follows the public reports in docs/incidents.md: calls that are refused, operations
// that fail, take long or are displaced, VMs that never join, and a capacity that is read wrong.
func isReported(f *scenarios.Fault) bool {
	switch f.Effect {
	case scenarios.Reject, scenarios.NeverRegister, scenarios.Wrong:
		return true
	case scenarios.Fail, scenarios.Preempt, scenarios.Slow:
		return f.API.IsWrite() && (f.Leaves == "" || f.Leaves == scenarios.LeavesRunning)
	}
	return false
}

func needs(troubles []trouble) Needs {
	switch {
	case len(troubles) == 0:
		return NoFault
	case len(troubles) == 1 && troubles[0].ordinary:
		return OneFault
	}
	return MoreThan
}

// inWords names each trouble once, and says how often it comes.
func inWords(troubles []trouble) []string {
	words, counts := []string{}, map[string]int{}
	for _, t := range troubles {
		if counts[t.words]++; counts[t.words] == 1 {
			words = append(words, t.words)
		}
	}
	for i, w := range words {
		if counts[w] > 1 {
			words[i] = fmt.Sprintf("%s (%d times)", w, counts[w])
		}
	}
	return words
}

// costOfRank is more than the size of any scenario.
const costOfRank = 1000

// cost ranks runs as examples: by what they need, and then by how much is in them.
func cost(s *scenarios.Scenario, troubles []trouble) int {
	return costOfRank*needs(troubles).rank() + size(s, troubles)
}

func size(s *scenarios.Scenario, troubles []trouble) int {
	n := len(s.Pools) + len(s.Events)
	for _, t := range troubles {
		n += 3 + 3*bit(!t.ordinary)
	}
	return n
}
