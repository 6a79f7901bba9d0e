package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/plots"
)

// Comparison reports a scenario across releases and settings.
func Comparison(t *compare.Table) *Report {
	settings := make([]string, len(t.Settings))
	for i, setting := range t.Settings {
		settings[i] = setting.String()
	}
	outcomes := make([]plots.Outcome, len(t.Rows))
	for i, r := range t.Rows {
		outcomes[i] = plots.Outcome{Broken: r.Violates, Scores: r.Scores, UnfiredFaults: r.UnfiredFaults, Ignored: r.Ignored}
	}
	v := verdict{
		Headline: fmt.Sprintf("%s as given: %s", t.Given.Release, t.Given.Outcome()),
		Tone:     toneOf(len(t.Given.Violates) > 0, !t.Given.Exercised()),
		Summary:  t.Summary(),
	}
	for _, cure := range t.Advice.Cures {
		v.Points = append(v.Points, point{cure.Change, t.Caveat(&cure)})
	}
	if probe := t.Advice.Probe; probe != nil {
		v.Remarks = append(v.Remarks, probe.Summary())
		for _, line := range probe.Lines() {
			v.Remarks = append(v.Remarks, line.Invariant+": "+line.Causes+".")
		}
	}
	return &Report{plots.Grid(t.Scenario, t.Releases, settings, outcomes), page{
		Title:    fmt.Sprintf("%s on %s, seed %d", t.Scenario.Name, prose.Count(len(t.Releases), "release"), t.Scenario.Seed),
		Scenario: t.Scenario,
		Verdict:  v,
		Table:    releaseTable(t),
		Basis:    t.Basis(),
	}}
}

func releaseTable(t *compare.Table) table {
	out := table{
		Title: "Releases and settings", Example: "a release, a setting or an outcome",
		Columns: []column{{Title: "releases"}, {Title: "setting"}, {Title: "outcome"}, {Title: "detail"}},
	}
	if slices.ContainsFunc(t.Rows, func(r compare.Row) bool { return !r.Exercised() }) {
		out.Note = t.Notes()[0]
	}
	for _, g := range t.Groups() {
		first := &g.Rows[0]
		r := row{Bad: len(first.Violates) > 0, Cells: []string{g.Releases, cmp.Or(first.Set.String(), "as given"), first.Outcome(), first.Detail()}}
		for _, folded := range g.Rows {
			r.Also += " " + folded.Release
		}
		out.Rows = append(out.Rows, r)
	}
	return out
}
