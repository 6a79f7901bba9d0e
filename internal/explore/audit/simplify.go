package audit

import (
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/scenarios"
)

// simplify leaves out of the hazard's scenario the workloads and pools without which it does the same harm.
func (h *Hazard) simplify() {
	if !h.Exposed() {
		return
	}
	s, worst := h.Scenario.Clone(), h.shown[0]
	s.Name, s.About, s.Source, s.Imported = h.Name, "", "", nil
	h.Scenario = s
	var involved []string
	for _, w := range worst.workloads {
		involved = append(involved, s.Workloads[w].Name)
	}
	isDaemonSet := func(w scenarios.Workload) bool { return w.Kind == scenarios.DaemonSet }
	for _, leaveOut := range []func(*scenarios.Scenario){
		func(s *scenarios.Scenario) {
			if len(involved) > 0 {
				dropWorkloads(s, func(w scenarios.Workload) bool {
					return !isDaemonSet(w) && !slices.Contains(involved, w.Name)
				})
			}
		},
		func(s *scenarios.Scenario) { dropWorkloads(s, isDaemonSet) },
		func(s *scenarios.Scenario) { keepPool(s, h.Pool) },
	} {
		smaller := h.Scenario.Clone()
		leaveOut(smaller)
		if len(smaller.Pools) == len(h.Scenario.Pools) && len(smaller.Workloads) == len(h.Scenario.Workloads) {
			continue
		}
		t, history, err := trial.Once(smaller)
		same := func(t trouble) bool { return t.kind == worst.kind && t.message == worst.message }
		if err == nil && slices.ContainsFunc(troublesOf(t, history), same) {
			h.Scenario = smaller
		}
	}
}

func dropWorkloads(s *scenarios.Scenario, goes func(scenarios.Workload) bool) {
	gone := map[string]bool{}
	for _, w := range s.Workloads {
		gone[w.Name] = goes(w)
	}
	s.Workloads = slices.DeleteFunc(s.Workloads, goes)
	s.Events = slices.DeleteFunc(s.Events, func(e scenarios.Event) bool { return gone[e.Workload] })
}

// keepPool drops the other pools. What names one of them makes the scenario invalid, and so the change is not kept.
func keepPool(s *scenarios.Scenario, name string) {
	if i := s.PoolIndex(name); name != "" {
		s.Pools = s.Pools[i : i+1]
	}
}
