package report

import (
	"strings"

	"github.com/azscalesim/azscalesim/internal/explore/audit"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/imported"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/plots"
)

// Audit reports the hazards of a cluster, and how they differ from a baseline's.
func Audit(a *audit.Audit) *Report {
	exposed := a.Distinct()
	v := verdict{Headline: prose.Capital(a.Headline()), Tone: toneOf(len(a.Regressions) > 0 || a.Baseline == nil && len(exposed) > 0, false), Remarks: a.Notes()}
	for _, d := range a.Regressions {
		v.Points = append(v.Points, point{"Worse.", prose.Capital(d.Message) + "."})
	}
	for _, d := range a.Improvements {
		v.Points = append(v.Points, point{"Better.", prose.Capital(d.Message) + "."})
	}
	const most = 6
	if a.Baseline == nil {
		for _, h := range exposed[:min(len(exposed), most)] {
			v.Points = append(v.Points, point{h.Name + ": " + h.Harm() + ".", h.Takes() + " " + h.Remedy()})
		}
	}
	hazards := table{
		Title: "Every hazard", Example: "a name, a fault or a cure",
		Note: "simrun audit with --show NAME prints the scenario that shows one.",
		Columns: []column{
			{Title: "hazard"}, {Title: "worst harm"}, {Title: "needs", Labelled: true}, {Title: "outlook"},
		},
	}
	for _, h := range a.Hazards {
		r := row{Cells: []string{h.Name, "not exposed", h.Needs, ""}}
		if h.Exposed() {
			r = row{Bad: true, Cells: []string{h.Name, h.Message(), h.Needs, a.Outlook(h)}}
		}
		hazards.Rows = append(hazards.Rows, r)
	}
	p := page{
		Title:    imported.Name(a.Scenario) + strings.TrimPrefix(a.Title(), a.Scenario.Name),
		Scenario: a.Scenario, Verdict: v, Table: hazards, Basis: result.Basis(a.Scenario),
	}
	p.Verdict.Trust = trust(a.Scenario, p.Basis)
	if a.Baseline != nil {
		p.Baseline = a.Baseline.Scenario
	}
	return &Report{hazardGrid(a), p}
}

// hazardGrid has a row for each hazard that either side is exposed to.
func hazardGrid(a *audit.Audit) *plots.Figure {
	sides, columns := []*audit.Audit{a}, []string{"Worst harm on this cluster"}
	if a.Baseline != nil {
		sides, columns = []*audit.Audit{a.Baseline, a}, []string{"Baseline", "With the change"}
	}
	var rows []plots.HazardRow
	seen := map[string]bool{}
	for _, side := range sides {
		for _, h := range side.Distinct() {
			if seen[h.Name] {
				continue
			}
			seen[h.Name] = true
			row := plots.HazardRow{Name: h.Name}
			for _, side := range sides {
				var cell plots.Exposure
				if h := side.Hazard(h.Name); h != nil && h.Exposed() {
					cell = plots.Exposure{Harm: h.Harm(), LosesVMs: h.LosesVMs(), Violation: h.Violates()}
				}
				row.Cells = append(row.Cells, cell)
			}
			rows = append(rows, row)
		}
	}
	return plots.Hazards(a.Scenario, a.Headline(), columns, rows)
}
