package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/verdict/imported"
	"github.com/azscalesim/azscalesim/plots"
)

// tune turns the report of a comparison into one of cost against waiting.
func (r *Report) tune(t *compare.Table) {
	r.Figure, r.page.Table = tradeoff(t), choiceTable(t)
	r.page.Title = fmt.Sprintf("%s on %s, seed %d", imported.Name(t.Scenario), t.Releases[0].Name, t.Scenario.Seed)
	v := &r.page.Verdict
	if t.Given.Outcome() == compare.OK {
		v.Headline, v.Summary = t.TuningHeadline(), t.PickSummary()
	}
	for _, pick := range t.Tuning.Picks {
		v.Points = append(v.Points, point{pick.Goal + ": " + pick.Change + ".", strings.Join(pick.Lines(), " · ")})
	}
}

// tradeoff draws cost against waiting. It names the picks, and the other unbeaten settings if they are few.
func tradeoff(t *compare.Table) *plots.Figure {
	const mostNamed = 10
	all, picks := t.Tuning.Choices, t.Tuning.Picks
	few := len(slices.DeleteFunc(slices.Clone(all), func(c *compare.Choice) bool { return !c.Unbeaten })) <= mostNamed
	choices := make([]plots.Choice, len(all))
	for i, c := range all {
		choices[i] = plots.Choice{
			Scores: c.Scores, Own: c.IsOwn, Unbeaten: c.Unbeaten, Risky: c.Bad() || len(c.Opens) > 0,
		}
		picked := slices.IndexFunc(picks, func(p compare.Pick) bool { return slices.Equal(p.Set, c.Set) })
		if picked < 0 && (!few || !c.Unbeaten) {
			continue
		}
		choices[i].Name = c.Set.Brief()
		if picked >= 0 {
			choices[i].Name += " (" + strings.ToLower(picks[picked].Goal) + ")"
		} else if choices[i].Risky {
			choices[i].Name += " (" + strings.TrimPrefix(t.Remark(c), "ok; ") + ")"
		}
	}
	return plots.Tradeoff(t.Tuning.Own.Scenario, t.TuningHeadline(), t.CostUnit(), choices)
}

func choiceTable(t *compare.Table) table {
	out := table{Title: "Settings", Example: "a value, yours or unbeaten", Note: strings.Join(t.TuningNotes(), " ")}
	for _, title := range append(t.Headings(), "cost", "pod-minutes", "longest wait") {
		out.Columns = append(out.Columns, column{Title: title, Word: true, Labelled: true})
	}
	out.Columns = append(out.Columns, column{Title: "outcome"})
	for _, c := range t.Tuning.Choices {
		remark := t.Remark(c)
		if c.Unbeaten {
			remark = "unbeaten; " + remark
		}
		if c.IsOwn {
			remark = "yours; " + remark
		}
		cost, podMinutes, wait := t.Figures(c)
		cells := append(t.Values(c), cost, podMinutes, wait, remark)
		out.Rows = append(out.Rows, row{Bad: c.Bad() || len(c.Opens) > 0, Cells: cells})
	}
	return out
}
