package stress

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

// OwnDemand returns the stresses that keep a scenario's workloads, and have no fault. It has none
// for a scenario without pods.
func OwnDemand(s *scenarios.Scenario) []Stress {
	if !hasDemand(s) {
		return nil
	}
	still := Stress{Kind: Swing, When: "with demand as it is", apply: func(s *scenarios.Scenario) {
		s.Events, s.Faults, s.Duration = nil, nil, time.Hour+3*LongestLag(s)
	}}
	rise := Stress{Kind: Swing, When: "when each workload grows to a quarter above its peak", apply: func(s *scenarios.Scenario) {
		peaks := peaksOf(s)
		s.Events, s.Faults, s.Duration = nil, nil, time.Hour
		scaleAll(s, 63*time.Second, func(i int) int { return peaks[i] + max(1, peaks[i]/4) })
	}}
	return []Stress{still, rise, ebbAndFlow(quarter, false), ebbAndFlow(nothing, false), ebbAndFlow(nothing, true)}
}

func hasDemand(s *scenarios.Scenario) bool { return slices.ContainsFunc(s.Workloads, scales) }

// scales reports whether a workload is one that follows demand.
func scales(w scenarios.Workload) bool {
	fixed := w.Kind == scenarios.DaemonSet || w.Kind == scenarios.BarePod || w.Namespace == scenarios.SystemNamespace
	return !fixed && len(w.Load) == 0
}

// peaksOf returns the most replicas that each workload has in the scenario.
func peaksOf(s *scenarios.Scenario) []int {
	peaks, index := make([]int, len(s.Workloads)), map[string]int{}
	for i, w := range s.Workloads {
		peaks[i], index[w.Name] = w.Replicas, i
	}
	for _, e := range s.Events {
		if i := index[e.Workload]; e.Do == scenarios.DoScale {
			peaks[i] = max(peaks[i], e.Replicas)
		}
	}
	return peaks
}

// Condensed returns a copy whose events are only each workload's peak. That is all that a stress keeps of
// them, and a week of demand is slow to copy.
func Condensed(s *scenarios.Scenario) *scenarios.Scenario {
	short := *s
	short.Events = nil
	peaks := peaksOf(s)
	scaleAll(&short, 0, func(i int) int { return peaks[i] })
	return short.Clone()
}

func scaleAll(s *scenarios.Scenario, at time.Duration, replicas func(workload int) int) {
	for i, w := range s.Workloads {
		if scales(w) {
			s.Events = append(s.Events, scenarios.Event{
				At: at, Do: scenarios.DoScale, Workload: w.Name, Replicas: replicas(i),
			})
		}
	}
}

// LongestLag returns how much longer than the default flags the scenario keeps an unneeded node, or 0.
func LongestLag(s *scenarios.Scenario) (lag time.Duration) {
	for pool := range s.Pools {
		own, _ := scaleDownLag(s, pool)
		lag = max(lag, own)
	}
	return lag
}

// An ebb is how far the workloads shrink.
type ebb struct {
	words    string
	replicas func(w *scenarios.Workload) int
}

var (
	nothing = ebb{"nothing", func(*scenarios.Workload) int { return 0 }}
	// quarter stops above a budget's own minimum, as a workload's owner would.
	quarter = ebb{"a quarter", func(w *scenarios.Workload) int {
		least := 1
		if b := w.DisruptionBudget; b != nil && b.MinAvailable != nil && !b.MinAvailable.Percent {
			least = b.MinAvailable.N + 1
		}
		return min(w.Replicas, max(w.Replicas/4, least))
	}}
)

// ebbAndFlow shrinks every workload for long enough that nodes go, and then brings it back to its peak.
func ebbAndFlow(e ebb, restart bool) Stress {
	when := fmt.Sprintf("when the workloads shrink to %s and come back", e.words)
	if restart {
		when += ", with a restart in between"
	}
	return Stress{Kind: Swing, When: when, apply: func(s *scenarios.Scenario) {
		peaks, back := peaksOf(s), 80*time.Minute+6*LongestLag(s)
		s.Events, s.Faults, s.Duration = nil, nil, back+time.Hour
		scaleAll(s, time.Minute, func(i int) int { return e.replicas(&s.Workloads[i]) })
		if restart {
			s.Events = append(s.Events, scenarios.Event{At: back - 5*time.Minute, Do: scenarios.DoRestart})
		}
		scaleAll(s, back+3*time.Second, func(i int) int { return max(peaks[i], 1) })
	}}
}

// Fill returns a stress that asks a pool for so much CPU, in pods that any of these nodes can hold several of.
// Without a pool of that name, the pods may run in any.
func Fill(pool string, cpu, perPod scenarios.MilliCPU) Stress {
	when := fmt.Sprintf("when pods ask pool %q for %s", pool, prose.Count(int(cpu/1000), "core"))
	return Stress{Kind: Swing, When: when, apply: func(s *scenarios.Scenario) {
		w := scenarios.Workload{Name: "load", CPU: perPod, Tolerations: []string{scenarios.AnyTaint}}
		if s.PoolIndex(pool) >= 0 {
			w.Pools = []string{pool}
		}
		for i := range s.Pools {
			s.Pools[i].VMs = min(s.Pools[i].VMs, s.Pools[i].Max) // what is above the max never comes back
		}
		s.Workloads, s.Events, s.Faults, s.Duration = []scenarios.Workload{w}, nil, nil, time.Hour
		s.Kubernetes.Mesh.Sidecars = nil
		scaleAll(s, 63*time.Second, func(int) int { return int(cpu / perPod) })
	}}
}
