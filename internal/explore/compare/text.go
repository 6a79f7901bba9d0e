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

// WriteText prints the folded table, what it rests on, and the advice.
func (t *Table) WriteText(w io.Writer, palette term.Palette) {
	p := term.NewPage(w, palette)
	if t.Tuning != nil {
		t.writeChoices(p)
	} else {
		t.writeGroups(p)
	}
	for _, note := range t.Notes() {
		p.Paragraph(note)
	}
	ranked := t.Tuning != nil && t.Tuning.Ranked
	if !ranked || t.Given.Outcome() != OK {
		t.writeAdvice(p)
	}
	if ranked {
		t.writePicks(p)
	}
}

func (t *Table) writeGroups(p *term.Page) {
	p.Line(term.Cell{Text: fmt.Sprintf("%s, seed %d, on %s (* has the scenario's own, %s)",
		t.Scenario.Name, t.Scenario.Seed, prose.Count(len(t.Releases), "release"), t.Given.Release)})
	groups, above := t.Groups(), []scenarios.Invariant(nil)
	for _, setting := range t.Settings {
		if len(setting) > 0 {
			p.Heading("With " + setting.String())
		} else {
			p.Line()
		}
		rows := [][]term.Cell{term.Plain("  RELEASES", "OUTCOME", "POD-MINUTES", "")}
		for ; len(groups) > 0 && slices.Equal(groups[0].Rows[0].Set, setting); groups = groups[1:] {
			rows = append(rows, t.groupRow(p, groups[0], above))
			if row := &groups[0].Rows[0]; len(row.Violations) > 0 {
				above = row.Broken()
			}
		}
		p.Table("", rows)
	}
	p.Line()
}

func (t *Table) writeAdvice(p *term.Page) {
	p.Heading("Advice")
	p.Paragraph(t.Summary())
	for i, cure := range t.Advice.Cures {
		rows := [][]term.Cell{{{Text: fmt.Sprintf("%d.", i+1)}, {Text: cure.Change, Paint: p.Good}}}
		for _, line := range cure.Lines() {
			rows = append(rows, term.Plain("", line))
		}
		p.Line()
		p.Table("  ", rows)
		if len(t.RunArgs) > 0 {
			p.Line(term.Cell{Text: "      To see it: " + term.Command(cure.Row.command("run", t.RunArgs, &t.Given, cure.Row.Extended)...)})
		}
	}
	if len(t.Advice.DoNot) > 0 {
		p.Heading("Do not")
		var rows [][]term.Cell
		for _, r := range t.Advice.DoNot {
			rows = append(rows, term.Plain("-", r.Change+". "+r.Sentence()))
		}
		p.Table("  ", rows)
	}
	if probe := t.Advice.Probe; probe != nil {
		p.Line()
		p.Paragraph(probe.Summary())
		var found [][]term.Cell
		for _, line := range probe.Lines() {
			found = append(found, term.Plain(line.Invariant, line.Causes))
		}
		p.Table("  ", found)
		if len(found) > 0 && len(t.SearchArgs) > 0 {
			p.Line(term.Cell{Text: "To get each as a scenario: " + t.searchCommand()})
		}
	}
}

// groupRow is brief about what the last harmed row above has already said, or the notes will.
func (t *Table) groupRow(p *term.Page, g Group, above []scenarios.Invariant) []term.Cell {
	row, mark := &g.Rows[0], "  "
	least, most := row.Scores.PodMinutesPending, row.Scores.PodMinutesPending
	for _, r := range g.Rows {
		least, most = min(least, r.Scores.PodMinutesPending), max(most, r.Scores.PodMinutesPending)
		if r.Release == t.Given.Release {
			mark = "* "
		}
	}
	pending := slices.Compact([]string{fmt.Sprintf("%.0f", least), fmt.Sprintf("%.0f", most)})
	outcome := term.Cell{Text: string(row.Outcome()), Paint: p.Bad}
	if row.Outcome() == OK {
		outcome.Paint = p.Good
	} else if row.Outcome() == NotExercised {
		outcome.Paint = p.Doubt
	}
	broken := check.Names(row.Broken())
	if slices.Equal(row.Broken(), above) {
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

// Detail says what harm there was, what broke, and what else bears on the row's outcome.
func (r *Row) Detail() string {
	return r.detail(check.Names(r.Broken()), prose.List(r.Ignored, len(r.Ignored)))
}

func (r *Row) detail(broken, lacking string) string {
	var parts []string
	for _, harm := range r.Harms[:min(len(r.Harms), 2)] {
		parts = append(parts, harm.Summary())
	}
	if r.EndsTooSoon {
		broken += ", once the run is made longer"
	}
	if len(r.Violations) > 0 {
		parts = append(parts, "breaks "+broken)
	}
	if len(r.UnfiredFaults) > 0 {
		parts = append(parts, result.NeverFired(r.UnfiredFaults))
	} else if r.Uneventful && !r.Bad() {
		parts = append(parts, "nothing happened")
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
		return slices.ContainsFunc(result.ReleaseBasis(&s), func(c result.Claim) bool {
			return c.Level != result.Recorded
		})
	})
	rest := "every release here"
	if len(recorded) > 0 {
		claims, rest = append(claims, result.Claim{Level: result.Recorded, Text: release.Fold(recorded)}), "the other releases"
	}
	if len(recorded) < len(t.Releases) {
		if rest += ", in whole or in part"; t.Given.release.Managed {
			rest = "AKS's fork, which was read in part and never run"
		}
		claims = append(claims, result.Claim{Level: result.Derived, Text: rest})
	}
	claims = append(claims, t.aksBasis()...)
	for rows := range slices.Chunk(t.Rows, len(t.Releases)) {
		for _, claim := range result.WorldBasis(rows[0].asked) {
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
	if i := slices.IndexFunc(t.Rows, func(r Row) bool { return len(r.Extended) > 0 }); i >= 0 {
		notes = append(notes, fmt.Sprintf("Where a release had not met a fault, or pods still waited at the end, the fault or the run was made longer: "+
			"%s has %s. --json gives this for each row.", t.Rows[i].Release, t.Rows[i].Extended))
	}
	if slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Outcome() == NotExercised && len(r.UnfiredFaults) > 0 }) {
		notes = append(notes, `"Not exercised" proves nothing: no call of that release met the fault, even when it was made to last.`)
	}
	for _, other := range t.Alternatives {
		notes = append(notes, other.Message)
	}
	lacking := map[string][]*release.Release{}
	for i, row := range t.Rows {
		for _, name := range row.Ignored {
			lacking[name] = append(lacking[name], t.Releases[i%len(t.Releases)])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lacking)) {
		notes = append(notes, fmt.Sprintf("%s ran without %s, which is not in that code.",
			release.Fold(lacking[name]), name))
	}
	notes = append(notes, result.Doubts(t.Scenario)...)
	return append(notes, strings.Join(result.Sentences(t.Basis()), " "))
}

// Headline is the verdict on the scenario as it is.
func (t *Table) Headline() string {
	text := fmt.Sprintf("%s as given: %s", t.Given.Release, t.Given.Outcome())
	if t.Given.Bad() {
		text += ", " + t.Given.Worst
	}
	return text
}

// Summary opens the advice.
func (t *Table) Summary() string {
	given := &t.Given
	opening := fmt.Sprintf("As given, on %s", given.Release)
	switch {
	case given.Outcome() == OK:
		return opening + ", the scenario does no harm and breaks no invariant, so no change is advised."
	case !given.Bad() && len(given.UnfiredFaults) > 0:
		return fmt.Sprintf("%s, the scenario does no harm, but %s, so that proves nothing.",
			opening, result.NeverFired(given.UnfiredFaults))
	case !given.Bad():
		return opening + ", nothing happens in the scenario, so it tests nothing. Give it events or faults, or run simrun search on it."
	}
	text := fmt.Sprintf("%s: %s. ", opening, given.Worst)
	if !t.curable() {
		return text + "No release or setting of the autoscaler can prevent that." + t.untestedAdvice()
	}
	if t.Scenario.Autoscaler.Managed {
		text += "AKS chooses the release, so only what you can set on AKS is advised. " + t.sinceShipped()
	} else if !slices.ContainsFunc(t.Advice.Cures, func(c Cure) bool { return len(c.Set) == 0 }) {
		text += "No release that you could move to is shown to cure that by itself. "
	}
	tried := prose.Count(t.Advice.Tried, "setting")
	switch {
	case len(t.Advice.Cures) > 0:
		return text + "Each of these helps, also with other timings, other triggers of the same faults, and swings of demand:"
	case len(t.Advice.Unproven) > 0:
		return text + fmt.Sprintf("Of %s tried, none is shown to cure it. Each of these helped, but a fault never fired: %s. "+
			"If that fault only follows from the harm, remove it and compare again.", tried, strings.Join(t.Advice.Unproven, "; "))
	}
	return text + fmt.Sprintf("Of %s tried, none cures it; --vary tries others.", tried) + t.untestedAdvice()
}

func (t *Table) untestedAdvice() string {
	if advice := t.untestedRemedy(); advice != "" {
		return " Not tested here: " + advice + "."
	}
	return ""
}

func (t *Table) untestedRemedy() string {
	for _, cause := range causesOf(t.Given.Trial) {
		if advice, ok := untested[cause]; ok {
			return advice
		}
	}
	return ""
}

// Lines are what follows a cure's name: how to make it, its price, and what else to know.
func (c *Cure) Lines() []string {
	return append(slices.Clone(c.How), strings.Join(append([]string{c.Price.String()}, c.Notes...), " "))
}

// Sentence gives the reason as a sentence.
func (r *Rejection) Sentence() string { return prose.Capital(r.Reason) + "." }

// MarshalJSON gives the result of `compare --json`.
func (t *Table) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Scenario string         `json:"scenario"`
		Seed     uint64         `json:"seed"`
		Given    Row            `json:"given"`
		Rows     []Row          `json:"rows"`
		Advice   Advice         `json:"advice"`
		Basis    []result.Claim `json:"basis"`
		Doubts   []string       `json:"doubts,omitempty"`

		Alternatives []result.Alternative `json:"alternatives,omitempty"`
		Tuning       *tuningJSON          `json:"tuning,omitempty"`
	}{
		t.Scenario.Name, t.Scenario.Seed, t.Given, t.Rows, t.Advice, t.Basis(), result.Doubts(t.Scenario),
		t.Alternatives, t.tuningJSON(),
	})
}
