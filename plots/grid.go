package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Grid draws releases against settings, coloured by harm. The outcomes are those of
// all releases with the first setting, then of all with the second, and so on.
// Neighbouring releases that fare alike with every setting share a row.
func Grid(s *scenarios.Scenario, releases []*release.Release, settings []string, outcomes []Outcome) *Figure {
	g := &chart.Grid{Corner: "Releases", Tally: true}
	for _, setting := range settings {
		g.Columns = append(g.Columns, cmp.Or(shortPaths.Replace(setting), "With the scenario's own settings"))
	}
	first, own := 0, false // first is where the last row's releases begin
	for i := range releases {
		var cells []chart.Cell
		for j := range settings {
			cells = append(cells, outcomes[j*len(releases)+i].cell(g))
		}
		if i == 0 || !slices.Equal(cells, g.Rows[len(g.Rows)-1].Cells) {
			g.Rows, first = append(g.Rows, chart.GridRow{Cells: cells}), i
		}
		row := &g.Rows[len(g.Rows)-1]
		row.Title = release.Fold(releases[first : i+1])
		if slices.ContainsFunc(releases[first:i+1], func(r *release.Release) bool { return r.Name == s.Autoscaler.Release }) {
			row.Title += " *"
			own = true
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
	finding := fmt.Sprintf("Affected: %d of %s",
		tally[chart.Broken]+tally[chart.Lost], prose.Count(len(outcomes), what))
	if n := tally[chart.Harmed]; n > 0 {
		finding += fmt.Sprintf("; harmed all the same: %d", n)
	}
	if n := tally[chart.Untested]; n > 0 {
		finding += fmt.Sprintf("; not exercised: %d", n)
	}
	g.Heading = heading(s, finding, worst)
	g.Conditions = fmt.Sprint("simulated cluster-autoscaler, seed ", s.Seed)
	if own {
		g.Footnotes = append(g.Footnotes, "* These include the scenario's own release, "+s.Autoscaler.Release+".")
	}
	return &Figure{g.Heading, g}
}

// cell adds to the grid the footnote that the cell refers to.
func (o Outcome) cell(g *chart.Grid) chart.Cell {
	c := chart.Cell{Text: o.words(3), Harm: o.harm()}
	switch c.Harm {
	case chart.Untested:
		if len(o.UnfiredFaults) > 0 || o.Uneventful {
			c.Text = "not exercised"
		}
	case chart.Lost:
		c.Text = prose.Count(o.Scores.VMsLost.Autoscaler, "busy VM") + " lost"
	}
	if c.Harm >= chart.Harmed && len(o.UnfiredFaults) > 0 {
		c.Text += "; " + prose.Count(len(o.UnfiredFaults), "fault") + " never fired"
	}
	if len(o.Ignored) > 0 {
		text := " These releases lack " + prose.List(o.Ignored, len(o.Ignored)) + "."
		i := slices.IndexFunc(g.Footnotes, func(note string) bool { return strings.HasSuffix(note, text) })
		if i < 0 {
			i = len(g.Footnotes)
			g.Footnotes = append(g.Footnotes, fmt.Sprintf("[%d]%s", i+1, text))
		}
		c.Text += fmt.Sprintf(" [%d]", i+1)
	}
	return c
}

// shortPaths spells settings as upstream does.
var shortPaths = strings.NewReplacer("autoscaler.config.", "", "autoscaler.flags.", "--")
