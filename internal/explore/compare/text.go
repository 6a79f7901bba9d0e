package compare

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

const endsTooSoon = "but pods still wait, and a longer run breaks " + string(scenarios.PodsGetNodes)

// WriteText prints the folded table, what it rests on, and the advice.
func (t *Table) WriteText(w io.Writer, palette term.Palette) {
	p := term.NewPage(w, palette)
	p.Line(term.Cell{Text: fmt.Sprintf("%s, seed %d, on %s (* has the scenario's own, %s)",
		t.Scenario.Name, t.Scenario.Seed, prose.Count(len(t.Releases), "release"), t.Given.Release)})
	groups, above := t.Groups(), &Row{}
	for _, setting := range t.Settings {
		if len(setting) > 0 {
			p.Heading("With " + setting.String())
		} else {
			p.Line()
		}
		rows := [][]term.Cell{term.Plain("  RELEASES", "OUTCOME", "POD-MINUTES", "")}
		for ; len(groups) > 0 && slices.Equal(groups[0].Rows[0].Set, setting); groups = groups[1:] {
			rows = append(rows, t.groupRow(p, groups[0], above))
			if row := &groups[0].Rows[0]; len(row.Violates) > 0 {
				above = row
			}
		}
		p.Table("", rows)
	}
	p.Line()
	for _, note := range t.Notes() {
		p.Paragraph(note)
	}
	p.Heading("Advice")
	p.Paragraph(t.Summary())
	var cures [][]term.Cell
	for _, cure := range t.Advice.Cures {
		cures = append(cures, []term.Cell{{Text: "-"}, {Text: cure.Change + t.Caveat(&cure)}})
	}
	p.Table("  ", cures)
	if probe := t.Advice.Probe; probe != nil {
		p.Line()
		p.Paragraph(probe.Summary())
		var found [][]term.Cell
		for _, line := range probe.Lines() {
			found = append(found, term.Plain(line.Invariant, line.Causes))
		}
		p.Table("  ", found)
		if len(found) > 0 && len(t.Args) > 0 {
			p.Line(term.Cell{Text: "To get each as a scenario: " + t.searchCommand()})
		}
	}
}

// groupRow is brief about what the last harmed row above has already said, or the notes will.
func (t *Table) groupRow(p *term.Page, g Group, above *Row) []term.Cell {
	row, mark := &g.Rows[0], "  "
	least, most := row.Scores.PodMinutesPending, row.Scores.PodMinutesPending
	for _, r := range g.Rows {
		least, most = min(least, r.Scores.PodMinutesPending), max(most, r.Scores.PodMinutesPending)
		if r.Release == t.Given.Release {
			mark = "* "
		}
	}
	pending := slices.Compact([]string{fmt.Sprintf("%.0f", least), fmt.Sprintf("%.0f", most)})
	outcome := term.Cell{Text: row.Outcome(), Paint: p.Bad}
	if row.staysSafe() {
		outcome.Paint = p.Good
	} else if len(row.Violates) == 0 {
		outcome.Paint = p.Doubt
	}
	broken := check.Names(row.Violates)
	if slices.Equal(row.Violates, above.Violates) {
		broken = "the same"
	}
	detail := row.detail(broken, prose.Count(len(row.Ignored), "setting"))
	for _, name := range t.Watched {
		if name != scenarios.PodMinutesPending {
			detail = strings.TrimPrefix(fmt.Sprintf("%s; %s %s", detail, name, prose.Number(row.Scores.Get(name))), "; ")
		}
	}
	return []term.Cell{{Text: mark + g.Releases}, outcome, {Text: strings.Join(pending, "–")}, {Text: detail}}
}

// Detail says what broke, and what else bears on the row's outcome.
func (r *Row) Detail() string {
	return r.detail(check.Names(r.Violates), prose.List(r.Ignored, len(r.Ignored)))
}

func (r *Row) detail(broken, lacking string) string {
	var parts []string
	if len(r.Violates) > 0 {
		parts = append(parts, "breaks "+broken)
	}
	others := r.Scores.VMsLost
	others.Autoscaler = 0
	parts = append(parts, result.Losses(others)...)
	if !r.Exercised() {
		parts = append(parts, result.NeverFired(r.UnfiredFaults))
	}
	if r.EndsTooSoon {
		parts = append(parts, endsTooSoon)
	}
	if len(r.Ignored) > 0 {
		parts = append(parts, "lacks "+lacking)
	}
	return strings.Join(parts, "; ")
}

// Basis lists what the table rests on.
func (t *Table) Basis() []result.Claim {
	var claims []result.Claim
	recorded := slices.DeleteFunc(slices.Clone(t.Releases), func(r *release.Release) bool {
		s := *t.Scenario
		s.Autoscaler.Release = r.Name
		return slices.ContainsFunc(result.ReleaseBasis(&s), func(c result.Claim) bool { return c.Level != result.Recorded })
	})
	rest := "every release here"
	if len(recorded) > 0 {
		claims, rest = append(claims, result.Claim{Level: result.Recorded, Text: release.Fold(recorded)}), "the other releases"
	}
	if len(recorded) < len(t.Releases) {
		claims = append(claims, result.Claim{Level: result.Derived, Text: rest + ", in whole or in part"})
	}
	for rows := range slices.Chunk(t.Rows, len(t.Releases)) {
		for _, claim := range result.WorldBasis(rows[0].Scenario) {
			if !slices.Contains(claims, claim) {
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

// Notes says how to read the table, a paragraph each.
func (t *Table) Notes() []string {
	var notes []string
	if i := slices.IndexFunc(t.Rows, func(r Row) bool { return !r.Exercised() }); i >= 0 {
		notes = append(notes, `"Not exercised" is no cure: no call of that release met the fault. `+t.Rows[i].howToExercise())
	}
	lacking := map[string][]*release.Release{}
	for i, row := range t.Rows {
		for _, name := range row.Ignored {
			lacking[name] = append(lacking[name], t.Releases[i%len(t.Releases)])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lacking)) {
		notes = append(notes, fmt.Sprintf("%s ran without %s, which is not in that code.", release.Fold(lacking[name]), name))
	}
	return append(notes, strings.Join(result.Sentences(t.Basis()), " "))
}

func (r *Row) howToExercise() string {
	for _, f := range r.Scenario.Faults {
		if f.Until > 0 && slices.Contains(r.UnfiredFaults, f.Name) {
			return "To test it, let the fault last: " + term.Command("--set", "faults."+f.Name+".until=null")
		}
	}
	return "To test it, give the fault or the run a longer time."
}

// Summary opens the advice.
func (t *Table) Summary() string {
	given := &t.Given
	switch {
	case given.EndsTooSoon:
		return fmt.Sprintf("As given, on %s, the run ends before its waiting pods break %s. For advice, give it a longer duration.", given.Release, scenarios.PodsGetNodes)
	case given.Safe():
		return fmt.Sprintf("As given, on %s, the scenario breaks no invariant, so no change is advised.", given.Release)
	case len(given.Violates) == 0:
		return fmt.Sprintf("As given, on %s, the scenario breaks no invariant, but %s, so that proves nothing.", given.Release, result.NeverFired(given.UnfiredFaults))
	}
	text := fmt.Sprintf("As given, %s is affected", given.Release)
	if outcome := given.Outcome(); outcome != "affected" {
		text += " (" + strings.TrimPrefix(outcome, "affected, ") + ")"
	}
	text += ". "
	if t.Scenario.Autoscaler.Managed {
		text += "AKS chooses the release, so only what its autoscaler profile can set is advised. "
	} else if !slices.ContainsFunc(t.Advice.Cures, func(c Cure) bool { return len(c.Row.Set) == 0 }) {
		text += "No release here is shown to avoid that by itself. "
	}
	tried := prose.Count(t.Advice.Tried, "setting")
	switch {
	case len(t.Advice.Cures) > 0:
		return text + fmt.Sprintf("With %s tried, each of these meets every fault and breaks nothing:", tried)
	case !given.Exercised():
		return text + fmt.Sprintf("Nothing can be advised while a fault goes untested, and %s; remove it or change its time.", result.NeverFired(given.UnfiredFaults))
	case len(t.Advice.Unproven) > 0:
		return text + fmt.Sprintf("Of %s tried, none is shown to avoid it. With each of these nothing broke, but a fault never fired: %s. "+
			"If that fault only follows from the harm, remove it and compare again.", tried, strings.Join(t.Advice.Unproven, "; "))
	}
	return text + fmt.Sprintf("Of %s tried, none avoids it; --vary tries others.", tried)
}

// Caveat is what to know before taking a cure, in brackets after a space, or empty.
func (t *Table) Caveat(c *Cure) string {
	var notes []string
	if c.Row.EndsTooSoon {
		notes = append(notes, endsTooSoon)
	}
	if calls, before := c.Row.Scores.AzureCalls, t.Given.Scores.AzureCalls; 2*calls > 3*before {
		notes = append(notes, fmt.Sprintf("%d Azure calls, up from %d", calls, before))
	}
	if pending, before := c.Row.Scores.PodMinutesPending, t.Given.Scores.PodMinutesPending; pending > 1.5*before+1 {
		notes = append(notes, fmt.Sprintf("%.0f pod-minutes pending, up from %.0f", pending, before))
	}
	if lost := slices.DeleteFunc(slices.Clone(c.Row.Ignored), func(name string) bool { return slices.Contains(t.Given.Ignored, name) }); len(lost) > 0 {
		notes = append(notes, "it lacks your "+prose.List(lost, len(lost)))
	}
	if len(notes) == 0 {
		return ""
	}
	return " (" + strings.Join(notes, "; ") + ")"
}

// MarshalJSON gives the result of `compare --json`.
func (t *Table) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Scenario string         `json:"scenario"`
		Seed     uint64         `json:"seed"`
		Given    Row            `json:"given"`
		Rows     []Row          `json:"rows"`
		Advice   Advice         `json:"advice"`
		Basis    []result.Claim `json:"basis"`
	}{t.Scenario.Name, t.Scenario.Seed, t.Given, t.Rows, t.Advice, t.Basis()})
}
