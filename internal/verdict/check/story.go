package check

import (
	"slices"

	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// Story is violations that have causes in common, and the chain that led to them.
type Story struct {
	Violations []Violation
	Steps      []explain.Step
}

// Stories explains violations, and tells each cause once.
func Stories(h *history.History, violations []Violation) []Story {
	e := explain.New(h)
	var stories []Story
	var chains []*explain.Chain
	for _, v := range violations {
		c := e.Chain(v.Pool)
		ruleOf(v).gather(c, h, v)
		if i := slices.IndexFunc(chains, c.Meets); i >= 0 {
			chains[i].Absorb(c)
			stories[i].Violations = append(stories[i].Violations, v)
		} else {
			chains, stories = append(chains, c), append(stories, Story{Violations: []Violation{v}})
		}
	}
	for i, c := range chains {
		stories[i].Steps = c.Steps()
	}
	return stories
}

// Course tells what went wrong in a run with no violation: what led to its harms, and
// what became of its faults. It is empty if nothing went wrong.
func Course(h *history.History) []explain.Step {
	c := explain.New(h).Chain(history.NoPool)
	c.AddTroubles()
	for _, harm := range harms(h) {
		harm.gather(c)
	}
	return c.Steps()
}
