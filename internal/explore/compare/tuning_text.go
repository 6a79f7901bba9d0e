package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/scenarios"
)

// CostUnit names what the cost is counted in.
func (t *Table) CostUnit() string {
	if slices.ContainsFunc(t.Rows, func(r Row) bool { return r.asked.HasPrices() }) {
		return "the pools' prices"
	}
	return "core-hours"
}

// TuningHeadline gives the result of a tuning in a line.
func (t *Table) TuningHeadline() string {
	u := t.Tuning
	text := fmt.Sprintf("%s over %s", prose.Count(len(t.Settings), "setting"), prose.Clock(t.Scenario.Duration))
	if u.Own.Bad() {
		text = fmt.Sprintf("as given, %s; %s", u.Own.Worst, text)
	}
	if !u.Ranked {
		return text
	}
	better := 0
	for _, c := range u.Choices {
		if c.beats(u.Own) {
			better++
		}
	}
	if better == 0 {
		return text + "; none beats yours on both cost and waiting"
	}
	return fmt.Sprintf("%s; %d %s yours on both cost and waiting", text, better, prose.Plural(better, "beats", "beat"))
}

// Headings returns a short name for each varied path.
func (t *Table) Headings() []string {
	names := make([]string, len(t.Settings[0]))
	for i, change := range t.Settings[0] {
		names[i] = shortPath(change.Path)
	}
	return names
}

func shortPath(path string) string {
	for _, prefix := range []string{"autoscaler.", "flags.", "config.", "pools.", "scale-down-"} {
		if short := strings.TrimPrefix(path, prefix); short != "enabled" {
			path = short
		}
	}
	return path
}

// Brief is String with the paths as the headings have them.
func (s Setting) Brief() string {
	items := make([]string, len(s))
	for i, c := range s {
		items[i] = shortPath(c.Path) + "=" + c.Value
	}
	return strings.Join(items, ", ")
}

// Values returns the choice's value for each of the headings.
func (t *Table) Values(c *Choice) []string {
	values := slices.Repeat([]string{"as given"}, len(t.Settings[0]))
	for i, change := range c.Set {
		values[i] = change.Value
	}
	return values
}

// Figures returns the choice's cost, pod-minutes and longest wait.
func (t *Table) Figures(c *Choice) (cost, podMinutes, longestWait string) {
	cost = t.cost(c)
	if t.Tuning.Ranked && !c.IsOwn {
		cost += " " + percentChange(t.Tuning.Own.Scores.Cost, c.Scores.Cost)
	}
	return cost, fmt.Sprintf("%.0f", c.Scores.PodMinutesPending),
		prose.Clock(time.Duration(c.Scores.LongestWait) * time.Second)
}

// cost has decimals only where they matter.
func (t *Table) cost(c *Choice) string {
	if t.Tuning.Own.Scores.Cost < 1000 {
		return fmt.Sprintf("%.2f", c.Scores.Cost)
	}
	return fmt.Sprintf("%.0f", c.Scores.Cost)
}

func percentChange(before, after float64) string {
	if before == 0 || math.Round(100*after/before) == 100 {
		return ""
	}
	return fmt.Sprintf("(%+.0f%%)", 100*after/before-100)
}

func (t *Table) effect(c *Choice) string {
	own := t.Tuning.Own
	_, podMinutesBefore, waitBefore := t.Figures(own)
	cost, podMinutes, wait := t.Figures(c)
	podMinutes += " " + percentChange(own.Scores.PodMinutesPending, c.Scores.PodMinutesPending)
	return fmt.Sprintf("Cost %s → %s, pod-minutes %s → %s, longest wait %s → %s.",
		t.cost(own), strings.TrimSpace(cost), podMinutesBefore, strings.TrimSpace(podMinutes), waitBefore, wait)
}

// Remark says what went wrong in the choice's run, and what could.
func (t *Table) Remark(c *Choice) string {
	parts := []string{string(c.Outcome())}
	if detail := c.Detail(); detail != "" {
		parts[0] += ": " + detail
	}
	switch cheaper := t.Tuning.Ranked && byCost(c, t.Tuning.Own) < 0; {
	case len(c.Opens) > 0:
		parts = append(parts, "opens "+prose.Count(len(c.Opens), "hazard"))
	case cheaper && c.Screening == "":
		parts = append(parts, "hazards not tried")
	}
	return strings.Join(parts, "; ")
}

// TuningNotes say how to read the table, a paragraph each.
func (t *Table) TuningNotes() (notes []string) {
	u := t.Tuning
	about := "Cost is in " + t.CostUnit() + "."
	if u.Own.asked.HasPrices() {
		for _, p := range u.Own.asked.Pools {
			if p.Price == nil {
				about += fmt.Sprintf(" Pool %q has no price, so its cores count at the others' average.", p.Name)
			}
		}
		if slices.ContainsFunc(t.Settings[0], func(c scenarios.Change) bool { return isSize(c.Path) }) {
			about += " A price stays the same whatever the vmSize; leave the prices out to compare core-hours."
		}
	}
	if !u.Ranked {
		return []string{about + " More than settings was varied, so no row is ranked above another."}
	}
	notes = append(notes, about+" The figures are from one seed; a difference of a percent or two may be chance.")
	var told []string
	for _, h := range u.hazards {
		var names []string
		for _, o := range h.opens {
			names = append(names, o.Name)
		}
		note := fmt.Sprintf("%s opens %s", h.set.Brief(), prose.List(names, 4))
		switch fresh := slices.IndexFunc(h.opens, func(o Opened) bool { return !slices.Contains(told, o.Name) }); {
		case fresh >= 0:
			note += ". " + prose.Capital(h.opens[fresh].Message)
			told = append(told, h.opens[fresh].Name)
		case len(h.set) > 1:
			continue
		}
		notes = append(notes, note+".")
	}
	if slices.ContainsFunc(u.Choices, func(c *Choice) bool { return c.Screening != Whole && byCost(c, u.Own) < 0 }) {
		notes = append(notes, "The cheaper settings are too many to try the hazards on each, so most were judged by their values "+
			"one at a time. To check one as a whole, run simrun audit with its --set, and the same file as --baseline.")
	}
	return notes
}

// PickSummary opens the picks.
func (t *Table) PickSummary() string {
	if len(t.Tuning.Picks) == 0 {
		return "No varied setting that you can make was shown to be cheaper or quicker than yours, free of harm, and to open no hazard."
	}
	return "Each of these does no harm in this run, and opens no known hazard:"
}

// Lines are what follows a pick's name: how to make the change, and its effect.
func (p *Pick) Lines() []string { return append(slices.Clone(p.How), p.Effect) }

func (t *Table) writeChoices(p *term.Page) {
	p.Line(term.Cell{Text: fmt.Sprintf("%s on %s, seed %d: %s",
		t.Scenario.Name, t.Releases[0].Name, t.Scenario.Seed, t.TuningHeadline())})
	p.Line()
	rows := [][]term.Cell{term.Plain(slices.Concat([]string{""}, t.Headings(), []string{"COST", "POD-MINUTES", "LONGEST WAIT", "OUTCOME"})...)}
	for _, c := range t.Tuning.Choices {
		mark, remark := "", term.Cell{Text: t.Remark(c)}
		if c.IsOwn {
			mark = "*"
		}
		if c.Unbeaten {
			mark += "+"
		}
		if c.Bad() || len(c.Opens) > 0 {
			remark.Paint = p.Bad
		}
		cost, podMinutes, wait := t.Figures(c)
		rows = append(rows, append(term.Plain(slices.Concat([]string{mark}, t.Values(c), []string{cost, podMinutes, wait})...), remark))
	}
	p.Table("", rows)
	p.Line()
	if t.Tuning.Ranked {
		p.Paragraph("* is your own setting. + marks those that no other beats on both cost and pod-minutes.")
	} else {
		p.Paragraph("* is the scenario as it is.")
	}
	for _, note := range t.TuningNotes() {
		p.Paragraph(note)
	}
}

func (t *Table) writePicks(p *term.Page) {
	p.Heading("What to set")
	p.Paragraph(t.PickSummary())
	for _, pick := range t.Tuning.Picks {
		rows := [][]term.Cell{{{Text: "-"}, {Text: pick.Goal + ": " + pick.Change, Paint: p.Good}}}
		for _, line := range pick.Lines() {
			rows = append(rows, term.Plain("", line))
		}
		p.Line()
		p.Table("  ", rows)
	}
}
