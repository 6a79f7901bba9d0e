package plots

import (
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// HazardRow is what one hazard does to each of some clusters.
type HazardRow struct {
	Name  string
	Cells []Exposure
}

// Exposure is the worst harm of a hazard, in words. It is empty if the hazard did not show.
type Exposure struct {
	Harm     string
	LosesVMs bool
	// Violation says that the worst is a broken invariant.
	Violation bool
}

// Hazards draws the result of an audit, with a column for each cluster.
func Hazards(s *scenarios.Scenario, finding string, columns []string, rows []HazardRow) *Figure {
	g, worst := &chart.Grid{Corner: "Hazards", Columns: columns}, chart.Harmless
	if len(rows) == 0 {
		rows = []HazardRow{{Name: "all that are known", Cells: make([]Exposure, len(columns))}}
	}
	for _, r := range rows {
		row := chart.GridRow{Title: r.Name}
		for _, e := range r.Cells {
			cell := chart.Cell{Text: e.Harm, Harm: chart.Harmed}
			if e.LosesVMs {
				cell.Harm = chart.Lost
			} else if e.Violation {
				cell.Harm = chart.Broken
			} else if e.Harm == "" {
				cell = chart.Cell{Text: "not exposed"}
			}
			row.Cells, worst = append(row.Cells, cell), max(worst, cell.Harm)
		}
		g.Rows = append(g.Rows, row)
	}
	g.Heading = heading(s, prose.Capital(finding), worst)
	return &Figure{g.Heading, g}
}
