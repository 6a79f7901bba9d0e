package plots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/check"
	"github.com/azscalesim/azscalesim/internal/release"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Grid draws releases against settings, coloured by harm. The outcomes are those of
// all releases with the first setting, then of all with the second, and so on.
// Neighbouring releases that fare alike with every setting share a row.
func Grid(s *scenarios.Scenario, releases []*release.Release, settings []string, outcomes []Outcome) *Figure {
	g := &chart.Grid{Corner: "Releases"}
	for _, setting := range settings {
		g.Columns = append(g.Columns, cmp.Or(setting, "With the scenario's own settings"))
	}
	first := 0 // of the releases in the last row
	for i := range releases {
		var cells []chart.Cell
		for j := range settings {
			cells = append(cells, outcomes[j*len(releases)+i].cell())
		}
		if i == 0 || !slices.Equal(cells, g.Rows[len(g.Rows)-1].Cells) {
			g.Rows, first = append(g.Rows, chart.GridRow{Cells: cells}), i
		}
		row := &g.Rows[len(g.Rows)-1]
		row.Title = release.Fold(releases[first : i+1])
		if slices.ContainsFunc(releases[first:i+1], func(r *release.Release) bool { return r.Name == s.Autoscaler.Release }) {
			row.Title += " *"
		}
	}

	var tally [chart.Lost + 1]int
	var worst chart.Harm
	for _, o := range outcomes {
		tally[o.harm()]++
		worst = max(worst, o.harm())
	}
	what := "release"
	if len(settings) > 1 {
		what = "combination"
	}
	finding := fmt.Sprintf("Affected: %d of %s", tally[chart.Broken]+tally[chart.Lost], check.Count(len(outcomes), what))
	if n := tally[chart.Untested]; n > 0 {
		finding += fmt.Sprintf("; not exercised: %d", n)
	}
	g.Heading = heading(s, finding, worst)
	g.Conditions = fmt.Sprintf("simulated cluster-autoscaler, seed %d; * has the scenario's own %s", s.Seed, s.Autoscaler.Release)
	return &Figure{g.Heading, g}
}

func (o Outcome) cell() chart.Cell {
	c := chart.Cell{Text: o.words(3), Harm: o.harm()}
	if c.Harm >= chart.Broken && len(o.UnfiredFaults) > 0 {
		c.Text += "; " + check.Count(len(o.UnfiredFaults), "fault") + " never fired"
	}
	if len(o.Ignored) > 0 {
		c.Text += " (lacks " + check.List(o.Ignored, 3) + ")"
	}
	return c
}
