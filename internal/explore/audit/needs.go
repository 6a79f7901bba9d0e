package audit

import (
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// needs is what has to go wrong in a run, besides demand that changes.
type needs struct {
	// faults are things that fail, and events things that are done in the ordinary course.
	faults, events []string
	// untrue says that a fault is a false answer from Azure, and assumed that nobody has reported it.
	untrue, assumed bool
}

var eventWords = map[scenarios.Action]string{
	scenarios.DoSetCapacity: "another writer of the scale set",
	scenarios.DoNotReady:    "a node that is NotReady",
	scenarios.DoEvict:       "a Spot eviction",
	scenarios.DoRestart:     "a restart of the autoscaler",
	scenarios.DoSetBounds:   "an edit of the pool",
	scenarios.DoUpgrade:     "an upgrade of the pool",
}

func needsOf(s *scenarios.Scenario, h *history.History) (n needs) {
	if slices.ContainsFunc(s.Pools, func(p scenarios.Pool) bool { return p.FailedVMs > 0 }) {
		n.events = append(n.events, "a failed VM")
	}
	for _, e := range s.Events {
		if words := eventWords[e.Do]; words != "" && !slices.Contains(n.events, words) {
			n.events = append(n.events, words)
		}
	}
	for i, f := range h.Faults {
		if f.Fired > 0 {
			n.faults = append(n.faults, f.Summary)
			n.untrue = n.untrue || s.Faults[i].Effect == scenarios.Wrong || s.Faults[i].Effect == scenarios.Missing
		}
	}
	usual := scenarios.New()
	if s.Kubernetes.GhostTime > 0 {
		n.faults = append(n.faults, "nodes outlive their VMs")
	}
	if s.Azure.Throttling.Enabled {
		n.faults = append(n.faults, "Azure throttles requests")
	}
	if s.Azure.CreateTime.Max >= h.ProvisionTime {
		n.faults = append(n.faults, "a new VM takes "+prose.Clock(s.Azure.CreateTime.Max))
	}
	if s.Azure.SurvivorsCount != usual.Azure.SurvivorsCount {
		n.faults, n.assumed = append(n.faults, "Azure leaves a VM out of the capacity once its delete has failed"), true
	}
	return n
}

func (n needs) nothing() bool { return len(n.faults)+len(n.events) == 0 }

func (n needs) String() string {
	if n.nothing() {
		return "no fault"
	}
	return strings.Join(slices.Concat(n.events, n.faults), "; ")
}

// Likelihood ranks hazards by what they need. The likeliest is the lowest.
type Likelihood uint8

// The likelihoods.
const (
	NoFault  Likelihood = iota
	Ordinary            // one event, or an error that Azure is reported to give
	Unusual             // a false answer that Azure is reported to give
	Rare                // several faults, or one that is only assumed
)

func (n needs) likelihood(reported bool) Likelihood {
	switch {
	case n.nothing():
		return NoFault
	case n.assumed || len(n.faults) > 1 || len(n.faults) == 1 && !reported:
		return Rare
	case n.untrue:
		return Unusual
	}
	return Ordinary
}

// discount weighs a harm for ranking: each step of likelihood counts a quarter of the one before. That is assumed.
func (l Likelihood) discount(amount int64) float64 { return float64(amount) / float64(int(1)<<(2*l)) }
