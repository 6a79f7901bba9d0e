package stress

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/scenarios"
)

func timings(s *scenarios.Scenario) (all []Stress) {
	add := func(when string, apply func(*scenarios.Scenario)) {
		all = append(all, Stress{Kind: Timing, When: when, apply: apply})
	}
	// These fall into other loops, other lives of the cached size, and other backoffs.
	for _, shift := range []time.Duration{-41 * time.Second, -7 * time.Second, 13 * time.Second, 37 * time.Second, 2 * time.Minute} {
		add("with nodes that join "+shifted(shift), func(s *scenarios.Scenario) {
			join := &s.Kubernetes.RegisterTime
			join.Min, join.Max = max(0, join.Min+shift), max(0, join.Max+shift)
		})
		if len(s.Events) == 0 {
			continue
		}
		add("with the events "+shifted(shift), func(s *scenarios.Scenario) {
			s.Duration += max(shift, 0)
			for i := range s.Events {
				s.Events[i].At = max(0, s.Events[i].At+shift)
			}
		})
	}
	for _, percent := range []time.Duration{80, 120} {
		add(fmt.Sprintf("with Azure's operations taking %d%% of the time", percent), func(s *scenarios.Scenario) {
			stretch(&s.Azure.CreateTime, percent)
			stretch(&s.Azure.DeleteTime, percent)
			for i := range s.Faults {
				if after := s.Faults[i].After; after != nil {
					stretch(after, percent)
				}
			}
		})
	}
	if slices.ContainsFunc(s.Events, func(e scenarios.Event) bool { return e.Do == scenarios.DoRestart }) {
		add("with the other kind of restart, of the container or of the pod", func(s *scenarios.Scenario) {
			for i := range s.Events {
				s.Events[i].SamePod = s.Events[i].Do == scenarios.DoRestart && !s.Events[i].SamePod
			}
		})
	}
	for seed := uint64(1); seed <= 2; seed++ {
		add(fmt.Sprintf("with seed %d", s.Seed+seed), func(s *scenarios.Scenario) { s.Seed += seed })
	}
	return all
}

func shifted(by time.Duration) string {
	if by < 0 {
		return prose.Clock(-by) + " earlier"
	}
	return prose.Clock(by) + " later"
}

func stretch(r *scenarios.Range, percent time.Duration) {
	r.Min, r.Max = (r.Min / 100 * percent).Round(time.Second), (r.Max / 100 * percent).Round(time.Second)
}
