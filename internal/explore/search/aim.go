package search

import (
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/generate"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Aimed draws a scenario as a guided search in miniature, for a property test whose cases can
// learn nothing from each other. A few times over it replays the scenario, and mutates it at a
// moment of that run. It stops at one that breaks an invariant about sizes or VMs.
func Aimed(space *generate.Space, src generate.Source) *scenarios.Scenario {
	s := space.Draw(src)
	const mostDrafts = 7
	for range src.IntN(mostDrafts + 1) {
		h, verdict, err := judge(s, replay.Options{})
		if err != nil || slices.ContainsFunc(verdict.Broken(), isAboutVMs) {
			break // whoever runs it meets the same error
		}
		o := observer{h: h}
		o.subtractions()
		o.writes()
		aim := sighting{at: h.End}
		for range min(len(o.seen), 3) {
			if other := o.seen[src.IntN(len(o.seen))]; other.heat >= aim.heat {
				aim = other
			}
		}
		s = space.Mutate(src, generate.NewPlayed(s, h), generate.MomentOf(h, aim.at, aim.pool), generate.AnyHarm)
	}
	return s
}
