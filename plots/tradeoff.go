package plots

import (
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Choice is what came of one setting.
type Choice struct {
	// Name is empty unless the picture is to name it.
	Name   string
	Scores check.Scores
	// Own is the user's. Unbeaten says that no other is better on both counts, and Risky
	// that it does harm or opens a hazard.
	Own, Unbeaten, Risky bool
}

// Tradeoff draws cost against waiting, for choices in order of cost.
func Tradeoff(s *scenarios.Scenario, finding, costUnit string, choices []Choice) *Figure {
	scatter, harm := &chart.Scatter{XTitle: "Cost, in " + costUnit, YTitle: "Pod-minutes spent pending"}, chart.Harmless
	for _, c := range choices {
		scatter.Dots = append(scatter.Dots, chart.Dot{
			X: c.Scores.Cost, Y: c.Scores.PodMinutesPending, Name: c.Name, Own: c.Own, Unbeaten: c.Unbeaten, Risky: c.Risky,
		})
		if c.Own && c.Risky {
			harm = chart.Harmed
		}
	}
	scatter.Heading = heading(s, finding, harm)
	return &Figure{scatter.Heading, scatter}
}
